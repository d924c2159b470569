"""Polyak's heavy ball: a gradient step, and a share m of the last move.

    θ⁺ = Π(θ − η∇f(θ) + m(θ − θ⁻)),   with θ⁻ = θ at first

Needs, for its bound: a strongly convex quadratic with no constraint. On other strongly convex
functions it may cycle for ever. r is the start's distance from the minimizer.
Sources: Polyak, "Some Methods of Speeding Up the Convergence of Iteration Methods"; Lessard, Recht
and Packard, "Analysis and Design of Optimization Algorithms via Integral Quadratic Constraints".
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.core.text import format_number, format_point
from pltool._engine.methods.gradient_descent import minimizer_error
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import DISTANCE_K, GAP_K, Drawing, Guarantee, Method
from pltool._engine.methods.pseudocode import PREVIOUS, stepping, taking_gradient
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.second_order import hessian, is_quadratic
from pltool._engine.theory.check import Claim, Symbols

_CAUTIOUS_MOMENTUM = 0.4
"""With η = 1/β it has ηβ < 2(1 − m), under which any smooth function settles."""


@component
class HeavyBall(Method):
    title: ClassVar[str] = "Heavy ball"
    name: ClassVar[str] = "heavy ball"
    kind: Literal["heavy_ball"] = "heavy_ball"
    step: float | None = parameter(
        None,
        "Step η",
        "Left out, it is the best for an unconstrained quadratic, and otherwise a cautious one.",
        least=1e-12,
        most=1e9,
        slider=(0.01, 4),
        first=True,
    )
    momentum: float | None = parameter(
        None,
        "Momentum m",
        "The share of the last move that is added to the next. You can also drag on the map.",
        least=0,
        most=1,
        slider=(0, 0.99),
        linear=True,
        first=True,
    )

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        size, momentum = self.setting(properties)
        point = previous = properties.start
        while True:
            slope = oracle.gradient(point)
            unprojected = point - size * slope + momentum * (point - previous)
            point, previous = oracle.project(unprojected), point
            yield Step(previous, slope, unprojected, point)

    def setting(self, f: FunctionProperties) -> tuple[float, float]:
        """η and m."""
        size, momentum = 1 / f.constants.beta.value, _CAUTIOUS_MOMENTUM
        if not _obstacle(f):
            size, momentum = best_setting(f.strong_convexity, f.constants.beta.value)
        return self.step or size, momentum if self.momentum is None else self.momentum

    def step_size(self, properties: FunctionProperties) -> float:
        return self.setting(properties)[0]

    def step_limits(self, properties: FunctionProperties) -> Sequence[tuple[float, str]]:
        return [(2 * (1 + self.setting(properties)[1]), "2(1 + m)/β")]

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        size, momentum = self.setting(run.properties)
        step = stepping(
            run,
            "θ − ηg + m(θ − θ⁻)",
            "θ steps downhill, and also keeps the share m of its last move.",
            {"η = {}": size, "m = {}": momentum},
            PREVIOUS | {"m": "The momentum m is the share of the last move that is made again."},
        )
        return [taking_gradient(run), *step]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        f = run.properties
        rho = rate(*self.setting(f), f.strong_convexity, f.constants.beta.value)
        bound = (1 + run.k * (1 + rho)) * rho**run.k * run.distances[0]
        unstable = f"This η and m give ρ = {format_number(float(rho))}, which is not below 1."
        obstacle = _obstacle(f) or ("" if rho < 1 - 1e-12 else unstable)
        assumed = f.strong_constants
        error = minimizer_error(f) * (1 + 1 / max(1 - float(rho), 1e-4))
        on_gap = f.constants.beta.value / 2 * bound**2
        shared: Symbols = {"k": run.k, r"\rho": rho, "r": run.distances[0]}
        of_rate: Symbols = {DISTANCE_K: run.distances, **shared}
        of_gap: Symbols = {GAP_K: run.gaps, r"\beta": f.constants.beta.value, **shared}
        return [
            Guarantee(
                RATE,
                run.distances,
                bound,
                assumed,
                error,
                obstacle,
                drawn=("distance", "bound"),
                values=of_rate,
            ),
            Guarantee(
                GAP,
                run.gaps,
                on_gap,
                assumed,
                f.rounding,
                obstacle,
                drawn=("gap", "ρ bound"),
                values=of_gap,
            ),
        ]

    def drawings(self, run: DescentHistory) -> list[Drawing]:
        if run.points.shape[1] == 1:  # on a graph, the two parts would be chords that mean nothing
            return []
        downhill = run.origins - run.size * run.gradients
        halfway = (downhill + run.unprojected) / 2
        return [
            Drawing(np.stack([run.origins, downhill, run.unprojected], axis=1)),
            Drawing(halfway[:, None], "momentum"),
        ]

    def remark(self, run: DescentHistory) -> str:
        if len(run.points) < 24 or not run.gaps[-1] > 1e-6 * run.gaps[0]:
            return ""
        returns = norm(run.points[-2:-10:-1] - run.points[-1])
        if not (periods := np.flatnonzero(returns < 1e-3 * returns[0]) + 1).size:
            return ""
        cycle = ", ".join(map(format_point, run.points[-periods[0] :]))
        return f"Heavy ball does not settle: it cycles through {cycle}."


def best_setting(mu: float, beta: float) -> tuple[float, float]:
    """Polyak's η and m, which give ρ = (√κ − 1)/(√κ + 1)."""
    total = beta**0.5 + mu**0.5
    return 4 / total**2, ((beta**0.5 - mu**0.5) / total) ** 2


def rate(size: float | Array, momentum: float | Array, mu: float, beta: float) -> Array:
    """ρ: the largest root, in size, of z² − (1 + m − ηλ)z + m for curvatures λ from μ to β."""
    middle = np.maximum(np.abs(1 + momentum - size * mu), np.abs(1 + momentum - size * beta)) / 2
    return np.maximum(middle + np.sqrt(np.maximum(middle**2 - momentum, 0)), np.sqrt(momentum))


def curvature_range(f: FunctionProperties) -> tuple[float, float]:
    """μ and β or, for want of either, the Hessian's extreme eigenvalues at the minimizer."""
    if f.strong_convexity and not f.not_smooth:
        return f.strong_convexity, f.constants.beta.value
    matrix = hessian(f.objective, f.start if f.no_minimum else f.minimizer)
    curvatures = np.linalg.eigvalsh(np.nan_to_num(matrix, posinf=0, neginf=0))
    largest = curvatures[-1] if curvatures[-1] > 1e-6 * f.own.beta.value else f.own.beta.value
    return max(curvatures[0], 1e-3 * largest), largest


def _obstacle(f: FunctionProperties) -> str:
    if not is_quadratic(f.objective):
        return "The bound is for quadratics. Elsewhere heavy ball may cycle, even if f is convex."
    return f.not_strongly_convex or ("" if f.unconstrained else "The bound is for the whole space.")


RATE = Claim(
    "heavy-ball rate",
    "On a quadratic, heavy ball's distance falls at the rate ρ of its map, which is "
    "(√κ − 1)/(√κ + 1) at best.",
    r"\|\theta_k - \theta^*\| \le (1 + k(1 + \rho))\rho^k r",
)
GAP = Claim(
    "heavy-ball gap",
    "So heavy ball's gap falls like ρ²ᵏ, though it may rise at first.",
    r"\mathrm{gap}_k \le \tfrac\beta2 (1 + k(1 + \rho))^2\rho^{2k} r^2",
)
