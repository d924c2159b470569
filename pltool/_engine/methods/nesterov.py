"""Nesterov's accelerated gradient: look ahead along the last move, then take a projected step.

    y = θ_k + m_k(θ_k − θ_{k−1})        θ_{k+1} = Π(y − η∇f(y))

On f + c‖θ‖₁ a soft threshold by ηc comes before Π. With the rising momentum, that is the FISTA of
Beck and Teboulle, "A Fast Iterative Shrinkage-Thresholding Algorithm for Linear Inverse Problems".
Needs: a convex, β-smooth function and η ≤ 1/β. r is the start's distance from a minimizer.
Source: Vaswani, "Optimization for Machine Learning", lecture 9.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.oracle import Gradient, Projection
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.oracle import MethodOracle
from pltool._engine.methods.projected_descent import Step, descend
from pltool._engine.methods.protocol import GAP_0, Guarantee
from pltool._engine.methods.pseudocode import PREVIOUS, stepping, taking_gradient
from pltool._engine.methods.short_step import (
    ShortStepMethod,
    beta_symbol,
    kappa_symbol,
    short_step_guarantee,
    step_parameter,
)
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim, Symbols


def accelerate(
    gradient: Gradient,
    project: Projection,
    point: Array,
    size: float,
    momenta: Iterable[float | Array],
) -> Iterator[Step]:
    ahead = point
    for momentum in momenta:
        step = next(descend(gradient, project, ahead, size))
        yield step
        ahead, point = step.landing + momentum * (step.landing - point), step.landing


def constant_momentum(kappa: float | Array) -> float | Array:
    return (np.sqrt(kappa) - 1) / (np.sqrt(kappa) + 1)


def rising_momenta() -> Iterator[float]:
    """(t_k − 1)/t_{k+1}, where t_1 = 1 and t_{k+1}² − t_{k+1} = t_k²."""
    now = 1.0
    while True:
        following = (1 + math.sqrt(1 + 4 * now**2)) / 2
        yield (now - 1) / following
        now = following


@component
class Nesterov(ShortStepMethod):
    title: ClassVar[str] = "Nesterov"
    takes_l1: ClassVar[bool] = True
    proximal_name: ClassVar[str] = "accelerated proximal"
    kind: Literal["nesterov"] = "nesterov"
    step: float | None = step_parameter()
    momentum: Literal["auto", "rising"] = parameter(
        "auto",
        "Momentum",
        "Auto is (√κ − 1)/(√κ + 1) on a strongly convex function, and otherwise rises towards 1.",
    )

    def _is_constant(self, properties: FunctionProperties) -> bool:
        return self.momentum == "auto" and properties.strong_convexity > 0

    def _momenta(self, properties: FunctionProperties) -> Iterator[float | Array]:
        if not self._is_constant(properties):
            return rising_momenta()
        kappa = 1 / (self.step_size(properties) * properties.strong_convexity)
        return repeat(constant_momentum(max(kappa, 1)))

    def steps(self, oracle: MethodOracle, properties: FunctionProperties) -> Iterator[Step]:
        size = self.step_size(properties)
        momenta = self._momenta(properties)
        prox = partial(oracle.prox, size=size)
        return accelerate(oracle.smooth_gradient, prox, properties.start, size, momenta)

    def step_limits(self, properties: FunctionProperties) -> Sequence[tuple[float, str]]:
        return [(2.0, "2/β"), (4 / 3, "4/(3β)")]

    def pseudocode(self, run: DescentHistory) -> list[Statement]:
        momenta = np.fromiter(chain([0], self._momenta(run.properties)), float, len(run.origins))
        looking = Statement(
            "p ← θ + m(θ − θ⁻)",
            "The method first looks ahead, by the share m of its last move.",
            {"m = {}": momenta, "p = {}": run.origins},
            "p",
            PREVIOUS
            | {
                "p": "p is the point ahead, at which the gradient is taken.",
                "m": "The momentum m is the share of the last move that is made again.",
            },
        )
        meaning = "The step downhill starts from the point ahead, and not from θ."
        step = stepping(run, "p − ηg", meaning, {"η = {}": run.size})
        return [looking, taking_gradient(run, "p"), *step]

    def guarantees(self, run: DescentHistory) -> list[Guarantee]:
        constant = self._is_constant(run.properties)
        return [convex_rate(run, constant), strong_rate(run, constant)]


CONVEX = Claim(
    "Nesterov convex rate",
    "On a convex function, Nesterov's gap falls like 1/k² under the rising momentum.",
    r"\mathrm{gap}_k \le 2\beta r^2/(k+1)^2",
)
STRONG = Claim(
    "Nesterov strongly convex rate",
    "On a strongly convex function, constant momentum turns κ into √κ.",
    r"\mathrm{gap}_k \le (1 - 1/\sqrt\kappa)^k(\mathrm{gap}_0 + \mu r^2/2)",
)


def convex_rate(run: DescentHistory, constant: bool) -> Guarantee:
    f = run.properties
    bound = np.r_[np.nan, 2 * run.distances[0] ** 2 / (run.size * (run.k[1:] + 1) ** 2)]
    unmet = f.not_convex or ("The momentum is constant." if constant else _fault_outside(run, 0.0))
    values: Symbols = {**beta_symbol(run), "r": run.distances[0], "k": run.k}
    return short_step_guarantee(run, CONVEX, bound, f.convex_constants, unmet, "1/k² bound", values)


def strong_rate(run: DescentHistory, constant: bool) -> Guarantee:
    f, mu = run.properties, run.properties.strong_convexity
    factor = max(1 - (mu * run.size) ** 0.5, 0.0)
    bound = factor**run.k * (run.gaps[0] + mu * run.distances[0] ** 2 / 2)
    unmet = f.not_strongly_convex or (
        _fault_outside(run, f.convexity.value) if constant else "The momentum is the rising one."
    )
    values: Symbols = {
        **kappa_symbol(run, mu),
        "k": run.k,
        GAP_0: run.gaps[0],
        r"\mu": mu,
        "r": run.distances[0],
    }
    return short_step_guarantee(run, STRONG, bound, f.strong_constants, unmet, "√κ bound", values)


def _fault_outside(run: DescentHistory, convexity: float) -> str:
    """Momentum takes gradients outside the domain, where its constants promise nothing.

    So the inequalities that the proof needs there are tested on the run itself.
    """
    properties, origins = run.properties, run.origins
    outside = norm(properties.domain.project(origins) - origins) > 0
    if not outside.any():
        return ""
    at_origins = run.splitting.smooth.value(origins)

    def excess(points: Array, curvature: float) -> Array:
        moves = points - origins
        model = at_origins + dot(run.gradients + curvature / 2 * moves, moves)
        return run.splitting.smooth.value(points) - model

    above = excess(run.points[1:], properties.own.beta.value)
    below = -np.minimum(excess(run.points[:-1], convexity), excess(properties.minimizer, convexity))
    slack = properties.rounding + (0 if properties.own.proved else 1e-6 * run.gaps[0])
    if np.all(np.maximum(above, below)[outside] <= slack):
        return ""
    return "Momentum carried the method outside the domain, to where its constants do not hold."
