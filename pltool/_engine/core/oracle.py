"""Algorithms see gradients only through an oracle, which counts them."""

from collections.abc import Callable

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError

Gradient = Callable[[Array], Array]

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
            self._pulse()
            if self.calls > MAX_CALLS:
                raise too_much_work(f"the run passed the limit of {MAX_CALLS:,} gradient calls.")

    def counting(self, gradient: Gradient) -> Gradient:
        def counted(points: Array) -> Array:
            self.count()
            return gradient(points)

        return counted
