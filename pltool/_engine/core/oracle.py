"""Algorithms see gradients only through an oracle, which counts them."""

from collections.abc import Callable
from typing import Protocol

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError

Gradient = Callable[[Array], Array]
Projection = Callable[[Array], Array]

MAX_CALLS = 3_000_000
_CALLS_BETWEEN_PULSES = 1000


def too_much_work(detail: str) -> FieldError:
    return FieldError("rounds", f"{detail} Lower rounds or β/μ, or raise epsilon.")


class Oracle:
    """`pulse` is called now and then, so that even one long round can be interrupted."""

    def __init__(self, pulse: Callable[[], None] = lambda: None) -> None:
        self.calls = 0
        self._pulse = pulse

    def count(self) -> None:
        self.calls += 1
        if self.calls % _CALLS_BETWEEN_PULSES == 0:
            self._pause(self.calls)

    def _pause(self, calls: int) -> None:
        self._pulse()
        if calls > MAX_CALLS:
            raise self._past_the_limit()

    def _past_the_limit(self) -> FieldError:
        return too_much_work(f"the run passed the limit of {MAX_CALLS:,} gradient calls.")

    def counting(self, gradient: Gradient) -> Gradient:
        def counted(points: Array) -> Array:
            self.calls += 1  # as `count` does, which would cost a call in every inner step
            if self.calls % _CALLS_BETWEEN_PULSES == 0:
                self._pause(self.calls)
            return gradient(points)

        return counted


class Differentiable(Protocol):
    def value(self, points: Array) -> Array: ...

    def gradient(self, points: Array) -> Array: ...


class FunctionOracle(Oracle):
    """All that a descent method may ask of its function and its domain."""

    def __init__(
        self, function: Differentiable, project: Projection, pulse: Callable[[], None]
    ) -> None:
        super().__init__(pulse)
        self._function, self.value_calls = function, 0
        self.gradient, self.project = self.counting(function.gradient), project

    def value(self, points: Array) -> Array:
        self.count_value()
        return self._function.value(points)

    def count_value(self) -> None:
        self.value_calls += 1
        if self.value_calls % _CALLS_BETWEEN_PULSES == 0:
            self._pause(self.value_calls)

    def _past_the_limit(self) -> FieldError:
        return FieldError(
            "method",
            f"it passed the limit of {MAX_CALLS:,} calls to the oracle. Lower steps, or look for "
            "a loop that never yields.",
        )
