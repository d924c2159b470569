"""SciPy's ways of writing a problem, read into the engine's. SciPy need not be installed."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.errors import FieldError, suggest
from pltool._engine.domains import Bounds
from pltool._engine.domains.limits import Limits
from pltool._engine.problems import Functions
from pltool._solve.differences import Differences, Slopes

_DICT_LIMITS = {"ineq": (0, np.inf), "eq": (0, 0)}
_SCHEMES = (None, False, True, "2-point", "3-point", "cs")
_DICT_KEYS = ("type", "fun", "jac", "args")
_MOST_RECALLED = 12
_MOST_DENSE_VARIABLES, _MOST_DENSE_ROWS = 50, 400
_Result = TypeVar("_Result")


def numbers(field: str, value: Any) -> Array:
    try:
        return np.array(value, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise FieldError(field, f"expected numbers, not {type(value).__name__}.") from None


def _is_sparse(matrix: Any) -> bool:
    return hasattr(matrix, "tocsr")


def _limits(field: str, lower: Any, upper: Any, count: int) -> Bounds:
    pair = numbers(field, lower), numbers(field, upper)
    if any(side.shape not in ((1,), (count,)) for side in pair):
        raise FieldError(field, f"give {count} lower and upper limits, not {pair[0].size}.")
    low, high = (np.broadcast_to(side, count) for side in pair)
    if not np.all((low <= high) & (low < np.inf) & (high > -np.inf)):
        raise FieldError(field, "each lower limit must be a number no greater than its upper one.")
    return low, high


def read_bounds(bounds: Any, dimension: int) -> Limits:
    if bounds is None:
        bounds = [(None, None)]
    if hasattr(bounds, "lb"):
        return Limits(*_limits("bounds", bounds.lb, bounds.ub, dimension))
    try:
        lower = [-np.inf if low is None else low for low, _ in bounds]
        upper = [np.inf if high is None else high for _, high in bounds]
    except (TypeError, ValueError):
        raise FieldError("bounds", "give a Bounds, or a (low, high) for each variable.") from None
    return Limits(*_limits("bounds", lower, upper, dimension))


class Block:
    """One of the user's functions, with its Jacobian or else differences."""

    def __init__(self, field: str, function: Any, jacobian: Any, args: Any, limits: Limits) -> None:
        if not callable(function):
            raise FieldError(field, f"expected a function of x, not {type(function).__name__}.")
        if not (
            callable(jacobian) or (isinstance(jacobian, bool | str | None) and jacobian in _SCHEMES)
        ):
            raise FieldError(field, "its derivative must be a function of x, or be left out.")
        self._field, self._function, self._jacobian, self._limits = (
            field,
            function,
            jacobian,
            limits,
        )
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
        values = numbers(self._field, values).ravel()
        self._count = len(values)
        return values, self._shaped(slopes, len(point)) if self._jacobian is True else None

    def _evaluated(self, point: Array) -> tuple[Array, Any]:
        return _recalled(self._values, point.tobytes(), lambda: self._evaluate(point))

    def values(self, point: Array) -> Array:
        return self._evaluated(point)[0]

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
        slopes = slopes.copy() if _is_sparse(slopes) else numbers(self._field, slopes)
        if slopes.shape != shape and (1 not in shape or np.prod(slopes.shape) != max(shape)):
            raise FieldError(self._field, f"its derivative has shape {slopes.shape}, not {shape}.")
        return slopes.reshape(shape)


def _recalled(recent: dict[Any, _Result], key: Any, compute: Callable[[], _Result]) -> _Result:
    """Methods and checks ask again for the points that they have just seen."""
    recent[key] = recent.pop(key) if key in recent else compute()
    if len(recent) > _MOST_RECALLED:
        del recent[next(iter(recent))]
    return recent[key]


def _read_constraint(field: str, written: Any, limits: Limits) -> tuple[Block, Any, Any]:
    """The function, and the limits on its values."""
    block: Callable[..., Block] = partial(Block, field, limits=limits)
    if np.any(getattr(written, "keep_feasible", False)):
        raise FieldError(
            field,
            "keep_feasible is not supported, since x may cross a constraint on its way. "
            "Leave it out. Only bounds are always kept.",
        )
    if getattr(written, "finite_diff_rel_step", None) is not None:
        raise FieldError(field, "finite_diff_rel_step is not supported. Leave it out, or give jac.")
    if hasattr(written, "A") and hasattr(written, "lb"):
        matrix = written.A.tocsr() if _is_sparse(written.A) else np.asarray(written.A)
        if matrix.shape[1] != len(limits.lower):
            raise FieldError(field, f"A needs {len(limits.lower)} columns, not {matrix.shape[1]}.")
        return block(matrix.dot, lambda _: matrix, ()), written.lb, written.ub
    if hasattr(written, "fun") and hasattr(written, "lb"):
        return block(written.fun, written.jac, ()), written.lb, written.ub
    if not isinstance(written, Mapping):
        raise FieldError(field, "give a dict, a LinearConstraint or a NonlinearConstraint.")
    for key in written.keys() - _DICT_KEYS:
        raise FieldError(field, f"there is no key {key!r}. {suggest(str(key), _DICT_KEYS)}")
    if (kind := str(written.get("type")).lower()) not in _DICT_LIMITS:
        raise FieldError(field, "set its type to 'ineq', for fun(x) ≥ 0, or 'eq', for fun(x) = 0.")
    return block(written.get("fun"), written.get("jac"), written.get("args", ())), *_DICT_LIMITS[
        kind
    ]


class Callables(Functions):
    """The objective, then an inequality for each finite limit. It takes one point at a time."""

    def __init__(self, objective: Block, constraints: Any, limits: Limits, start: Array) -> None:
        if len(objective.values(start)) != 1:
            raise FieldError("objective", "it must return one number.")
        if isinstance(constraints, Mapping) or not isinstance(constraints, Iterable):
            constraints = [] if constraints is None else [constraints]
        self._blocks, sides = [objective], [_limits("objective", -np.inf, 0, 1)]
        for index, written in enumerate(constraints):
            block, low, high = _read_constraint(field := f"constraints[{index}]", written, limits)
            self._blocks.append(block)
            sides.append(_limits(field, low, high, len(block.values(start))))
        lower, upper = map(np.concatenate, zip(*sides, strict=True))
        capped, floored = np.flatnonzero(upper < np.inf), np.flatnonzero(lower > -np.inf)
        self._rows: Integers = np.r_[capped, floored]
        self._signs = np.r_[np.ones(len(capped)), -np.ones(len(floored))]
        self._levels = np.r_[upper[capped], lower[floored]]
        self.lower, self.upper = lower, upper
        self._two_sided = np.isfinite(upper - lower)
        self.objective, self.limits = objective, limits
        self.by_differences = any(block.by_differences for block in self._blocks)
        self.count = len(self._rows)
        self.small = len(start) <= _MOST_DENSE_VARIABLES and self.count <= _MOST_DENSE_ROWS
        self.rough = False
        """Whether forward differences will do for now."""

    def _inequalities(self, parts: Iterable[Array]) -> Array:
        return (np.concatenate(list(parts))[self._rows] - self._levels) * self._signs

    def values(self, points: Array) -> Array:
        return self._inequalities(block.values(points) for block in self._blocks)

    def linearized(self, points: Array) -> tuple[Array, Any]:
        return self.values(points), self._jacobian(points)

    def _jacobian(self, point: Array) -> Any:
        """Sparse if any of the user's is, unless the problem is small."""
        slopes: list[Any] = [block.slopes(point, self.rough).jacobian for block in self._blocks]
        if self.small:
            slopes = [each.toarray() if _is_sparse(each) else each for each in slopes]
        if any(map(_is_sparse, slopes)):
            from scipy import sparse

            jacobian = sparse.vstack(list(map(sparse.csr_array, slopes)), format="csr")[self._rows]
            jacobian.data = jacobian.data * np.repeat(self._signs, np.diff(jacobian.indptr))
        else:
            jacobian = np.vstack(slopes)[self._rows] * self._signs[:, None]
        return jacobian

    def slope_errors(self, point: Array) -> Array:
        errors = [block.slopes(point, self.rough).errors for block in self._blocks]
        return np.nan_to_num(np.concatenate(errors)[self._rows])

    def gradient(self, points: Array, weights: Array) -> Array:
        return weights @ self._jacobian(points)

    def steepness(self, point: Array, widths: Array | float = 1.0) -> Array:
        return np.sqrt(self._jacobian(point) ** 2 @ (np.ones_like(point) * widths**2))

    def row_of(self, value: int, sign: int) -> int:
        """The inequality for one value's upper limit, or with a sign of −1 its lower."""
        return int(np.flatnonzero((self._rows == value) & (self._signs == sign))[0])

    def per_value(self, multipliers: Array) -> Array:
        """One for each value of the user's constraints. With two sides, the lower counts as < 0."""
        signed = np.r_[0, multipliers] * np.where(self._two_sided[self._rows], self._signs, 1)
        return np.bincount(self._rows, signed, len(self._two_sided))[1:].astype(float)


def read_problem(
    objective: Any, x0: Any, args: Any, gradient: Any, jac: Any, constraints: Any, bounds: Any
) -> tuple[Callables, Array]:
    """The functions, and x0."""
    start = numbers("x0", x0)
    if start.ndim != 1 or not start.size or not np.isfinite(start).all():
        raise FieldError("x0", "give a flat list of finite numbers.")
    if gradient is not None and jac is not None:
        raise FieldError("jac", "it is another name for gradient. Give only one of them.")
    limits, args = read_bounds(bounds, len(start)), args if isinstance(args, tuple) else (args,)
    goal = Block("objective", objective, jac if gradient is None else gradient, args, limits)
    with np.errstate(all="ignore"):
        return Callables(goal, constraints, limits, limits.project(start)), start
