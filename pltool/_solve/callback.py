"""The user's callback, which sees each round and may end the run."""

import inspect
from collections.abc import Callable
from typing import Any

from scipy.optimize import OptimizeResult

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError


class Callback:
    def __init__(self, callback: Any) -> None:
        self._call, self.stopped = _adapted(callback), False

    def stops_at(self, point: Array, values: Array) -> bool:
        try:
            self._call(point, float(values[0]))
        except StopIteration:
            self.stopped = True
        return self.stopped


def _adapted(callback: Any) -> Callable[[Array, float], Any]:
    """As in SciPy, the name of its one parameter says whether it takes x or a result."""
    if callback is None:
        return lambda point, value: None
    if not callable(callback):
        raise FieldError("callback", f"expected a function, not {type(callback).__name__}.")
    try:
        parameters = inspect.signature(callback).parameters
    except ValueError:  # some built-in functions have no signature
        return lambda point, value: callback(point.copy())
    if set(parameters) == {"intermediate_result"}:
        return lambda point, value: callback(
            intermediate_result=OptimizeResult(x=point.copy(), fun=value)
        )
    try:
        inspect.signature(callback).bind(None)
    except TypeError:
        raise FieldError(
            "callback", "it must take one argument: x, or intermediate_result."
        ) from None
    return lambda point, value: callback(point.copy())
