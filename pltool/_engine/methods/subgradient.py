"""The subgradient method, for functions with kinks. g is any subgradient at θ.

    θ ← Π(θ − η_k g),   with η_k = η/√(k + 1), or a constant η

A step may raise f, so the bound is on the least gap so far. Needs: a convex function. r is the
start's distance from a minimizer, and G the longest subgradient that the run has met.
Source: Shor, "Minimization Methods for Non-Differentiable Functions".
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Drawing, Guarantee, Method, convexity_alone
from pltool._engine.methods.pseudocode import stepping, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import kinks_between
from pltool._engine.theory.check import Claim, Symbols


@component
class Subgradient(Method):
    title: ClassVar[str] = "Subgradient"
    name: ClassVar[str] = "subgradient"
    takes_l1: ClassVar[bool] = True
    kind: Literal["subgradient"] = "subgradient"
    step: float | None = parameter(
        None,
        "First step η",
        "Left out, it is set by the start's distance from the minimizer and the slopes round it.",
        least=1e-12,
        most=1e9,
        slider=(0.002, 4),
        first=True,
    )
    schedule: Literal["inverse_sqrt", "constant"] = parameter(
        "inverse_sqrt",
        "Schedule",
        "A constant step stalls at a gap of up to ηG²/2. A shrinking one goes on.",
        labels={"inverse_sqrt": "η/√k", "constant": "constant"},
        first=True,
    )

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        point, first = properties.start, self.step_size(properties)
        for k in count(1):
            size = first if self.schedule == "constant" else first / k**0.5
            slope = oracle.gradient(point)
            landing = oracle.project(point - size * slope)
            yield Step(point, slope, point - size * slope, landing, {"size": size})
            point = landing

    def step_size(self, properties: FunctionProperties) -> float:
        return self.step or _usual_step(properties)

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        slope = replace(
            taking_gradient(run),
            code=f"g ← a subgradient of {'f + c‖θ‖₁' if run.splitting.weight else 'f'} at θ",
            meaning="At a kink many slopes fit, and any will do. Elsewhere this is the gradient.",
            where={"g": "g is a subgradient.", "c": "c is the weight of the ℓ1 penalty."},
        )
        size = "η" if self.schedule == "constant" else "ηₖ"
        meaning = "θ steps against g, which may even raise f."
        meaning += "" if self.schedule == "constant" else " The size shrinks like 1/√(k + 1)."
        numbers = {f"{size} = {{}}": run.extras["size"]}
        return [slope, *stepping(run, f"θ − {size}g", meaning, numbers, proximal=False)]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        f, sizes = run.properties, run.extras["size"]
        longest = np.maximum.accumulate(dot(run.gradients, run.gradients))
        squares = longest * np.cumsum(sizes**2)
        bound = np.r_[np.nan, (run.distances[0] ** 2 + squares) / (2 * np.cumsum(sizes))]
        least = np.minimum.accumulate(run.gaps)
        obstacle = f.no_minimum or f.not_convex_where_defined
        values: Symbols = {
            r"\min_{j \le k}\mathrm{gap}_j": least,
            "r": run.distances[0],
            "G": np.r_[np.nan, np.sqrt(longest)],
            r"\sum\eta_j^2": np.cumsum(np.r_[0, sizes**2]),
            r"\sum\eta_j": np.cumsum(np.r_[0, sizes]),
        }
        return [
            Guarantee(
                RATE,
                least,
                bound,
                convexity_alone(f),
                f.rounding,
                obstacle,
                drawn=("gap", "its bound"),
                observed_label="least",
                values=values,
            )
        ]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        kinks, fans = latest_fans(run)
        centres = np.broadcast_to(kinks[:, None], fans.shape)
        reach = 0.35 * norm(run.points - run.points[0]).max()
        if kinks.shape[-1] == 1:
            ends, rise = (centres - reach, centres + reach), reach * fans[..., 0]
            level = run.properties.objective.value(centres)
            heights = np.stack([level - rise, level + rise, np.nan * rise], axis=2)
        else:
            tips = centres - reach * fans / norm(fans).max(axis=1)[:, None, None]
            ends, heights = (centres, tips), None
        lines = np.stack([*ends, np.nan * centres], axis=2).reshape(len(fans), -1, fans.shape[-1])
        flat = None if heights is None else heights.reshape(len(fans), -1)
        return [Drawing(lines, "subgradients", "rays", flat)]

    def remark(self, run: DescentHistory) -> str:
        least, half = np.minimum.accumulate(run.gaps), len(run.k) // 2
        rises = np.diff(run.gaps[half:]) > run.properties.rounding
        if self.schedule == "constant" and half > 5 and rises.any() and least[-1] > least[half] / 2:
            return "A constant step keeps overshooting, so the gap has stalled."
        return ""


def latest_fans(run: DescentHistory) -> tuple[Array, Array]:
    """For each step, the last kink crossed so far, and subgradients there from side to side."""
    kinks, sides = kinks_between(run.properties.objective, run.origins, run.points[1:])
    latest = np.maximum.accumulate(np.where(np.isnan(kinks[:, 0]), 0, run.k[:-1]))
    shares = np.linspace(0, 1, 7)[:, None]
    return kinks[latest], sides[0, latest, None] * (1 - shares) + sides[1, latest, None] * shares


def _usual_step(f: FunctionProperties) -> float:
    """r/(2G), with G from the start and from points as far out along each axis."""
    centre = f.start if f.no_minimum else f.minimizer
    reach, axes = float(norm(f.start - centre)) or 1.0, np.eye(len(centre))
    points = np.vstack([f.start, f.domain.project(centre + reach * np.vstack([axes, -axes]))])
    slopes = norm(f.objective.gradient(points))
    return reach / (2 * float(slopes[np.isfinite(slopes)].max(initial=0)) or 1.0)


RATE = Claim(
    "subgradient rate",
    "On a convex function, the subgradient method's least gap so far stays under its bound.",
    r"\min_{j \le k}\mathrm{gap}_j \le (r^2 + G^2\sum\eta_j^2)/(2\sum\eta_j)",
)
