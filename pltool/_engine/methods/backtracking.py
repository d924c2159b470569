"""Backtracking, which needs no β: halve η until the projected step d has

    f(θ + d) ≤ f(θ) + ⟨∇f(θ), d⟩ + ‖d‖²/(2η)

The first trial is η = 1, and each later step begins from twice the last η, so that steps grow again
where the function flattens. r is the start's distance from a minimizer.
Source: Beck, "First-Order Methods in Optimization".
"""

from collections.abc import Iterator
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import (
    GAP_0,
    GAP_K,
    Drawing,
    Guarantee,
    Method,
    convexity_alone,
)
from pltool._engine.methods.pseudocode import stepping, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import has_kink
from pltool._engine.theory.check import Claim, Symbols

_SHORTEST, _LONGEST = 1e-300, 1e30
_TRIALS_DRAWN = 4


@component
class Backtracking(Method):
    title: ClassVar[str] = "Backtracking"
    name: ClassVar[str] = "backtracking"
    takes_l1: ClassVar[bool] = True
    proximal_name: ClassVar[str] = "proximal backtracking"
    kind: Literal["backtracking"] = "backtracking"

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        point, first = properties.start, 1.0
        value = oracle.smooth_value(point)
        while True:
            slope, size, rounding = oracle.smooth_gradient(point), first, 1e-15 * abs(value)
            while True:
                landing = oracle.prox(point - size * slope, size)
                move, reached = landing - point, oracle.smooth_value(landing)
                if reached <= value + dot(slope + move / (2 * size), move) + rounding:
                    break
                if size < _SHORTEST:  # on a kink or a jump, no step may pass
                    landing, reached = point, value
                    break
                size /= 2
            yield Step(point, slope, point - size * slope, landing, {"size": size, "first": first})
            # Once values differ by rounding alone, the test cannot tell that a step is too long.
            first = min(2 * size, _LONGEST) if abs(reached - value) > 100 * rounding else size
            point, value = landing, reached

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        search = Statement(
            "halve η until its move d has\nf(θ + d) ≤ f(θ) + ⟨g, d⟩ + ‖d‖²/(2η)",
            "The search begins at 1, and later at about twice the last η. It halves η until f "
            "falls by enough.",
            {"from {}": run.extras["first"], "to η = {}": run.extras["size"]},
            "d",
            {"d": "d is the move that a step of size η would make."},
        )
        meaning = "θ takes the step that passed the test."
        return [taking_gradient(run), search, *stepping(run, "θ − ηg", meaning, {})]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        f, sizes = run.properties, run.extras["size"]
        convex = np.r_[np.nan, run.distances[0] ** 2 / (2 * np.cumsum(sizes))]
        shares = 1 - f.constants.mu.value * np.minimum(sizes, 1 / f.constants.beta.value)
        left = np.cumprod(np.r_[1, np.maximum(shares, 0)])
        pl = run.gaps[0] * left
        not_convex = f.no_minimum or f.not_convex_where_defined
        not_pl = f.no_minimum or f.not_smooth or f.not_pl
        assumed = convexity_alone(f)
        of_convex: Symbols = {
            GAP_K: run.gaps,
            "r": run.distances[0],
            r"\sum_{j<k}\eta_j": np.cumsum(np.r_[0, sizes]),
        }
        of_pl: Symbols = {
            GAP_K: run.gaps,
            GAP_0: run.gaps[0],
            r"\mu": f.constants.mu.value,
            r"\beta": f.constants.beta.value,
            _PRODUCT: left,
        }
        return [
            Guarantee(
                CONVEX,
                run.gaps,
                convex,
                assumed,
                f.rounding,
                not_convex,
                drawn=("gap", "Ση bound"),
                values=of_convex,
            ),
            Guarantee(
                PL,
                run.gaps,
                pl,
                f.constants,
                f.rounding,
                not_pl,
                drawn=("gap", "PL bound"),
                values=of_pl,
            ),
        ]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        sizes = run.extras["size"][:, None, None] * rejected_multiples(run)[..., None]
        trials = run.splitting.prox(run.origins[:, None] - sizes * run.gradients[:, None], sizes)
        return [Drawing(trials[:, ::-1], "rejected", "tried")]

    def remark(self, run: DescentHistory) -> str:
        sizes, f = run.extras["size"], run.properties
        stalled = (
            len(sizes) and sizes[-1] < 1e-9 * sizes.max() and run.gaps[-1] > 1e-6 * run.gaps[0]
        )
        if stalled and has_kink(run.splitting.smooth, f.placement):
            return "Backtracking has stalled on a kink. The subgradient method can cross it."
        return ""


def rejected_multiples(run: DescentHistory) -> Array:
    """Each step's last few rejected trials, as multiples of the accepted η, and then NaN."""
    multiples = 2.0 ** np.arange(1, _TRIALS_DRAWN + 1)
    tried = multiples * run.extras["size"][:, None] <= run.extras["first"][:, None]
    return np.where(tried, multiples, np.nan)


CONVEX = Claim(
    "backtracking convex rate",
    "On a convex function, backtracking's gap falls as its steps add up. It needs no β.",
    r"\mathrm{gap}_k \le r^2/(2\sum_{j<k}\eta_j)",
)
_PRODUCT = r"\prod_{j<k}(1 - \mu\min(\eta_j, 1/\beta))"
PL = Claim(
    "backtracking PL rate",
    "On a PL function, each step of backtracking removes a share of the gap.",
    r"\mathrm{gap}_k \le \mathrm{gap}_0" + _PRODUCT,
)
