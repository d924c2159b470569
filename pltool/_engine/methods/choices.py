"""The descent methods, as an experiment names them."""

from collections.abc import Iterator
from itertools import repeat
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.oracle import Gradient
from pltool._engine.core.parameters import component, parameter
from pltool._engine.domains import Domain
from pltool._engine.methods.nesterov import accelerate, constant_momentum, rising_momenta
from pltool._engine.methods.projected_descent import Step, descend


def step_parameter() -> float | None:
    return parameter(
        None,
        "Step η",
        "The bounds need η ≤ 1/β. Past 2/β a step overshoots by more than it gains.",
        least=1e-12,
        most=1e9,
        slider=(0.01, 4),
        unset="1/β",
        first=True,
    )


@component
class GradientDescent:
    title: ClassVar[str] = "Gradient descent"
    stable_below: ClassVar[tuple[float, str]] = 2.0, "2/β"
    """The largest ηβ at which no quadratic makes it diverge, and that step in symbols."""
    kind: Literal["gradient"] = "gradient"
    step: float | None = step_parameter()

    def steps(
        self, gradient: Gradient, domain: Domain, start: Array, size: float, convexity: float
    ) -> Iterator[Step]:
        return descend(gradient, domain, start, size)


@component
class Nesterov:
    title: ClassVar[str] = "Nesterov"
    stable_below: ClassVar[tuple[float, str]] = 4 / 3, "4/(3β)"
    kind: Literal["nesterov"] = "nesterov"
    step: float | None = step_parameter()
    momentum: Literal["auto", "rising"] = parameter(
        "auto",
        "Momentum",
        "Auto is (√κ − 1)/(√κ + 1) on a strongly convex function, and otherwise rises towards 1.",
    )

    def is_constant(self, convexity: float) -> bool:
        return self.momentum == "auto" and convexity > 0

    def steps(
        self, gradient: Gradient, domain: Domain, start: Array, size: float, convexity: float
    ) -> Iterator[Step]:
        if not self.is_constant(convexity):
            return accelerate(gradient, domain, start, size, rising_momenta())
        momentum = constant_momentum(max(1 / (size * convexity), 1))
        return accelerate(gradient, domain, start, size, repeat(momentum))


AnyMethod = GradientDescent | Nesterov
