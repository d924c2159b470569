"""One of the user's functions: its calls are counted, and its recent results are reused."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.domains.limits import Limits
from pltool._solve.differences import Differences, Slopes

_SCHEMES = (None, False, True, "2-point", "3-point", "cs")
_MOST_RECALLED = 12
_Result = TypeVar("_Result")


def as_numbers(field: str, value: Any) -> Array:
    try:
        numbers = np.array(value, ndmin=1)
        if not np.iscomplexobj(numbers):
            return numbers.astype(float, copy=False)
    except (TypeError, ValueError):
        raise FieldError(field, f"expected numbers, not {type(value).__name__}.") from None
    if numbers.imag.any():
        raise FieldError(field, "expected real numbers, not complex ones.")
    return numbers.real.astype(float)


def is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr")


class UserFunction:
    """Its slopes come from its Jacobian, or else from differences."""

    def __init__(self, field: str, function: Any, jacobian: Any, args: Any, limits: Limits) -> None:
        if not callable(function):
            raise FieldError(field, f"expected a function of x, not {type(function).__name__}.")
        if not (
            callable(jacobian) or (isinstance(jacobian, bool | str | None) and jacobian in _SCHEMES)
        ):
            raise FieldError(field, "its derivative must be a function of x, or be left out.")
        self._field, self._limits = field, limits
        self._function, self._jacobian = function, jacobian
        self._args = tuple(args) if isinstance(args, tuple | list) else (args,)
        self.by_differences = not (callable(jacobian) or jacobian is True)
        self.evaluations = self.derivatives = self._count = 0
        self._values: dict[bytes, tuple[Array, Any]] = {}
        self._slopes: dict[tuple[bytes, bool], Slopes] = {}
        self._precision = float(np.finfo(float).eps)

    def _call(self, point: Array) -> Any:
        self.evaluations += 1
        found = self._function(point.copy(), *self._args)
        if getattr(found, "dtype", None) in (np.float16, np.float32):
            self._precision = float(np.finfo(found.dtype).eps)
        return found

    def _evaluate(self, point: Array) -> tuple[Array, Any]:
        """The values and, if the function returns one too, its Jacobian."""
        found = self._call(point)
        values, slopes = self._paired(found) if self._jacobian is True else (found, None)
        values = self._returned(values).ravel()
        if self.evaluations > 1 and len(values) != self._count:
            raise FieldError(
                self._field,
                f"it must return as many values at every x, but gave {self._count} and then "
                f"{len(values)}.",
            )
        self._count = len(values)
        return values, self._shaped(slopes, len(point)) if self._jacobian is True else None

    def _evaluated(self, point: Array) -> tuple[Array, Any]:
        return _recalled(self._values, point.tobytes(), lambda: self._evaluate(point))

    def values(self, point: Array) -> Array:
        return self._evaluated(point)[0]

    def _returned(self, found: Any) -> Array:
        if found is None:  # NumPy would read it as NaN
            raise FieldError(self._field, "it or its derivative returned None, and not numbers.")
        return as_numbers(self._field, found)

    def _paired(self, found: Any) -> Any:
        if not (isinstance(found, tuple | list) and len(found) == 2):
            raise FieldError(self._field, "with jac=True it must return (value, gradient).")
        return found

    def slopes(self, point: Array, rough: bool) -> Slopes:
        key = point.tobytes(), rough and self.by_differences
        return _recalled(self._slopes, key, lambda: self._differentiate(point, rough))

    def _differentiate(self, point: Array, rough: bool) -> Slopes:
        self.derivatives += 1
        if self.by_differences:
            values = self.values(point)
            differences = Differences(
                lambda at: self._evaluate(at)[0], self._limits, point, values, self._precision
            )
            return differences.forward() if rough else differences.central()
        if self._jacobian is True:
            jacobian = self._evaluated(point)[1]
        else:
            jacobian = self._shaped(self._jacobian(point.copy(), *self._args), len(point))
        return Slopes(jacobian, np.zeros(self._count))

    def _shaped(self, slopes: Any, dimension: int) -> Any:
        """A copy, since the user's function may write its next result into the same array."""
        shape = self._count, dimension
        slopes = slopes.copy() if is_sparse(slopes) else self._returned(slopes)
        if slopes.shape != shape and (1 not in shape or np.prod(slopes.shape) != max(shape)):
            raise FieldError(self._field, f"its derivative has shape {slopes.shape}, not {shape}.")
        return slopes.reshape(shape)


def _recalled(recent: dict[Any, _Result], key: Any, compute: Callable[[], _Result]) -> _Result:
    """Methods and checks ask again for the points that they have just seen."""
    recent[key] = recent.pop(key) if key in recent else compute()
    if len(recent) > _MOST_RECALLED:
        del recent[next(iter(recent))]
    return recent[key]
