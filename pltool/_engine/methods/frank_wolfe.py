"""Frank–Wolfe, which never projects: it moves towards the best point for the tangent plane.

    s minimizes ⟨∇f(θ), s⟩ on Θ        θ ← θ + 2(s − θ)/(k + 2),   from k = 0

Needs: a bounded domain, of diameter D, and for its bounds a convex function.
Source: Jaggi, "Revisiting Frank-Wolfe: Projection-Free Sparse Convex Optimization".
"""

from collections.abc import Iterator
from itertools import count
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.domains import AnyDomain, Box, Domain
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import GAP_K, Drawing, Guarantee, Method, convexity_alone
from pltool._engine.methods.pseudocode import moving, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim, Symbols


@component
class FrankWolfe(Method):
    title: ClassVar[str] = "Frank–Wolfe"
    kind: Literal["frank_wolfe"] = "frank_wolfe"

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        point = properties.start
        for k in count():
            slope = oracle.gradient(point)
            vertex, share = oracle.lowest_point(slope), 2 / (k + 2)
            landing = (1 - share) * point + share * vertex
            yield Step(point, slope, landing, landing, {"vertex": vertex})
            point = landing

    def default_domain(self, usual: AnyDomain, dimension: int) -> AnyDomain:
        return usual if usual.bounds(dimension) else Box.centred(3.0, dimension)

    def unsuited(self, domain: Domain, start: Array) -> str:
        if domain.bounds(len(start)):
            return ""
        return (
            "Frank–Wolfe needs a bounded domain, on which the tangent plane has a lowest point. "
            "Choose a box, a ball, a polygon or the simplex."
        )

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        vertex = Statement(
            "s ← the point of Θ with the least ⟨g, s⟩",
            "s is where the tangent plane is lowest on the domain. No projection is needed.",
            {"s = {}": run.extras["vertex"]},
            "d",
            {"s": "s is the point of the domain that lies farthest downhill on the tangent plane."},
        )
        step = moving(
            run,
            "θ + 2(s − θ)/(k + 2)",
            "θ goes a shrinking share of the way to s, and so never leaves the domain.",
            {"share {}": 2 / (run.k[:-1] + 2)},
            {"k": "k counts the steps, from 0."},
        )
        return [taking_gradient(run), vertex, step]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        f = run.properties
        beta, diameter = f.constants.beta.value, f.domain.diameter(len(f.start))
        rate = np.where(run.k > 0, 2 * beta * diameter**2 / (run.k + 2), np.nan)
        products = norm(run.gradients) * norm(run.extras["vertex"])
        rounding = f.rounding + 1e-14 * float(products.max(initial=0))
        not_convex = f.no_minimum or f.not_convex_where_defined
        certified = np.r_[duality_gaps(run), np.nan]
        unmet = f.not_smooth or not_convex or f.not_convex
        of_gap = {GAP_K: run.gaps, r"\langle\nabla f, \theta_k - s_k\rangle": certified}
        of_rate: Symbols = {GAP_K: run.gaps, r"\beta": beta, "D": diameter, "k": run.k}
        return [
            Guarantee(
                GAP,
                run.gaps,
                certified,
                convexity_alone(f),
                rounding,
                not_convex,
                drawn=("gap", "⟨∇f, θ − s⟩"),
                values=of_gap,
            ),
            Guarantee(
                RATE,
                run.gaps,
                rate,
                f.convex_constants,
                rounding,
                unmet,
                drawn=("gap", "βD² bound"),
                values=of_rate,
            ),
        ]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        vertices = run.extras["vertex"]
        return [
            Drawing(np.stack([run.origins, vertices], axis=1)),
            Drawing(vertices[:, None], "s", "tried"),
        ]


def duality_gaps(run: DescentHistory) -> Array:
    """⟨∇f, θ − s⟩ at each point that a step leaves."""
    return dot(run.gradients, run.origins - run.extras["vertex"])


GAP = Claim(
    "Frank–Wolfe gap",
    "On a convex function, the tangent plane's fall to s bounds the gap, at no further cost.",
    r"\mathrm{gap}_k \le \langle\nabla f, \theta_k - s_k\rangle",
)
RATE = Claim(
    "Frank–Wolfe rate",
    "On a convex function, Frank–Wolfe's gap falls like 1/k.",
    r"\mathrm{gap}_k \le 2\beta D^2/(k + 2)",
)
