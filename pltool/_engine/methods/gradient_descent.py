"""Projected gradient descent, which is Algorithm 3 with the user's step.

    θ ← Π(θ − η∇f(θ))

On f + c‖θ‖₁ it is the proximal gradient method: a soft threshold by ηc comes before Π.

Needs: a β-smooth function and η ≤ 1/β. r is the start's distance from a minimizer.
Source: Vaswani, "Optimization for Machine Learning", lecture 9; the lemmas are from Du,
"Constrained Optimization of Nonconvex Problems and Its Applications in Fairness in Machine
Learning".
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import norm
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step, descend
from pltool._engine.methods.protocol import DISTANCE_K, GAP_0, Guarantee
from pltool._engine.methods.pseudocode import stepping, taking_gradient
from pltool._engine.methods.short_step import (
    ShortStepMethod,
    beta_symbol,
    kappa_symbol,
    short_step_guarantee,
    short_step_obstacle,
    step_parameter,
)
from pltool._engine.objectives.composite import Splitting
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim, Symbols


@component
class GradientDescent(ShortStepMethod):
    title: ClassVar[str] = "Gradient descent"
    name: ClassVar[str] = "gradient descent"
    label: ClassVar[str] = "gradient"
    takes_l1: ClassVar[bool] = True
    proximal_name: ClassVar[str] = "proximal gradient"
    kind: Literal["gradient"] = "gradient"
    step: float | None = step_parameter()

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        size = self.step_size(properties)
        prox = partial(oracle.prox, size=size)
        return descend(oracle.smooth_gradient, prox, properties.start, size)

    def step_limits(self, properties: FunctionProperties) -> Sequence[tuple[float, str]]:
        return [(2.0, "2/β")]

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        meaning = "θ steps straight downhill, by η times the gradient."
        return [taking_gradient(run), *stepping(run, "θ − ηg", meaning, {"η = {}": run.size})]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        rates = progress(run), smooth_rate(run), convex_rate(run), strong_rate(run), pl_rate(run)
        power = run.properties.objective.proved_power(run.properties.placement)
        return [*rates, power_rate(run, power)] if power else [*rates]


PROGRESS = Claim(
    "progress",
    "A gradient step lowers f by at least what smoothness promises (Lemmas 2.3.2 and 2.3.3).",
    r"f(\theta) - f(\theta^+) \ge D/(2\beta)",
)
STATIONARY = Claim(
    "smooth rate",
    "Gradient descent finds a nearly flat point. D is ‖∇f‖² where no constraint is active.",
    r"\min_{k<T} D_k \le 2\beta\,\mathrm{gap}_0/T",
)
CONVEX = Claim(
    "convex rate",
    "On a convex function, gradient descent's gap falls like 1/k.",
    r"\mathrm{gap}_k \le \beta r^2/(2k)",
)
CONTRACTION = Claim(
    "strongly convex rate",
    "On a strongly convex function, gradient descent's distance falls geometrically.",
    r"\|\theta_k - \theta^*\| \le (1 - 1/\kappa)^k r",
)
PL = Claim(
    "PL rate",
    "On a PL function, gradient descent's gap falls geometrically (Lemma 2.3.6).",
    r"\mathrm{gap}_k \le (1 - 1/\kappa)^k\,\mathrm{gap}_0",
)
POWER = Claim(
    "Kurdyka–Łojasiewicz rate",
    "On ‖θ‖ᵖ, gradient descent's gap falls like a power of k.",
    r"\mathrm{gap}_k \le (\mathrm{gap}_0^{-(p-2)/p} + kp(p-2)/\beta)^{-p/(p-2)}",
)


def _slack(run: DescentHistory) -> float:
    """For rounding, and for the last digits of an estimated β."""
    return run.properties.rounding + (0 if run.properties.own.proved else 1e-7 * run.gaps[0])


def progress(run: DescentHistory) -> Guarantee:
    bound = np.r_[np.nan, run.gaps[:-1] - run.promised * run.size / 2]
    smoothness, obstacle = run.properties.smoothness, short_step_obstacle(run)
    values: Symbols = {
        r"f(\theta) - f(\theta^+)": np.r_[np.nan, -np.diff(run.gaps)],
        "D": np.r_[np.nan, run.promised],
        **beta_symbol(run),
    }
    return Guarantee(PROGRESS, run.gaps, bound, smoothness, _slack(run), obstacle, values=values)


def smooth_rate(run: DescentHistory) -> Guarantee:
    steps = np.minimum(run.k + 1, max(run.k[-1], 1))  # the last point takes no step, so has no D
    return Guarantee(
        STATIONARY,
        run.stationarity,
        2 * run.gaps[0] / (run.size * steps),
        run.properties.smoothness,
        _slack(run) / run.size,
        short_step_obstacle(run),
        drawn=("stationarity", "bound"),
        values={
            r"\min_{k<T} D_k": run.stationarity,
            **beta_symbol(run),
            GAP_0: run.gaps[0],
            "T": steps,
        },
    )


def convex_rate(run: DescentHistory) -> Guarantee:
    bound = np.r_[np.nan, run.distances[0] ** 2 / (2 * run.size * run.k[1:])]
    f = run.properties
    values: Symbols = {**beta_symbol(run), "r": run.distances[0], "k": run.k}
    return short_step_guarantee(
        run, CONVEX, bound, f.convex_constants, f.not_convex, "1/k bound", values
    )


def strong_rate(run: DescentHistory) -> Guarantee:
    return Guarantee(
        CONTRACTION,
        run.distances,
        max(1 - run.properties.strong_convexity * run.size, 0.0) ** run.k * run.distances[0],
        run.properties.strong_constants,
        minimizer_error(run.properties),
        short_step_obstacle(run) or run.properties.not_strongly_convex,
        drawn=("distance", "bound"),
        values={
            DISTANCE_K: run.distances,
            **kappa_symbol(run, run.properties.strong_convexity),
            "k": run.k,
            "r": run.distances[0],
        },
    )


def pl_rate(run: DescentHistory) -> Guarantee:
    f = run.properties
    bound = max(1 - f.constants.mu.value * run.size, 0.0) ** run.k * run.gaps[0]
    values: Symbols = {**kappa_symbol(run, f.constants.mu.value), "k": run.k, GAP_0: run.gaps[0]}
    return short_step_guarantee(run, PL, bound, f.constants, f.not_pl, "PL bound", values)


def power_rate(run: DescentHistory, p: float) -> Guarantee:
    # In this form it stays accurate as p nears 2, where the exponent is enormous.
    growth = run.k * p * (p - 2) * run.size * run.gaps[0] ** ((p - 2) / p)
    bound = run.gaps[0] * np.exp(-p / (p - 2) * np.log1p(growth))
    values: Symbols = {GAP_0: run.gaps[0], "p": p, "k": run.k, **beta_symbol(run)}
    return short_step_guarantee(
        run, POWER, bound, run.properties.smoothness, "", "KŁ bound", values
    )


def minimizer_error(properties: FunctionProperties) -> float:
    """A step contracts by 1 − 1/κ, so a point that it moves by d is within κd of the minimizer."""
    if properties.not_strongly_convex:
        return 0.0
    point, beta = properties.minimizer, properties.own.beta.value
    moved = norm(Splitting.of(properties).step(point, 1 / beta) - point)
    rounding = 1e-14 * (norm(point) + norm(properties.start))
    estimation = (
        0 if properties.convexity.origin == "proved" else 1e-5 * norm(properties.start - point)
    )
    return float(2 * beta / properties.convexity.value * (moved + rounding) + estimation)
