"""SciPy's ways of writing a problem, read into the engine's. SciPy need not be installed."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.errors import FieldError, suggest
from pltool._engine.domains import Bounds
from pltool._engine.domains.limits import Limits
from pltool._engine.problems import Functions
from pltool._solve.user_function import UserFunction, as_numbers, is_sparse

_DICT_LIMITS = {"ineq": (0, np.inf), "eq": (0, 0)}
_DICT_KEYS = ("type", "fun", "jac", "args")
_MOST_DENSE_VARIABLES, _MOST_DENSE_ROWS = 50, 400


def _limits(field: str, lower: Any, upper: Any, count: int) -> Bounds:
    pair = as_numbers(field, lower), as_numbers(field, upper)
    if any(side.shape not in ((1,), (count,)) for side in pair):
        raise FieldError(field, f"give {count} lower and upper limits, not {pair[0].size}.")
    low, high = (np.broadcast_to(side, count) for side in pair)
    if not np.all((low <= high) & (low < np.inf) & (high > -np.inf)):
        raise FieldError(field, "each lower limit must be a number no greater than its upper one.")
    return low, high


def _read_bounds(bounds: Any, dimension: int) -> Limits:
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


def _read_constraint(field: str, written: Any, limits: Limits) -> tuple[UserFunction, Any, Any]:
    """The function, and the limits on its values."""
    if np.any(getattr(written, "keep_feasible", False)):
        raise FieldError(
            field,
            "keep_feasible is not supported, since x may cross a constraint on its way. "
            "Leave it out. Only bounds are always kept.",
        )
    if getattr(written, "finite_diff_rel_step", None) is not None:
        raise FieldError(field, "finite_diff_rel_step is not supported. Leave it out, or give jac.")
    if hasattr(written, "A") and hasattr(written, "lb"):
        matrix = written.A.tocsr() if is_sparse(written.A) else np.asarray(written.A)
        if matrix.shape[1] != len(limits.lower):
            raise FieldError(field, f"A needs {len(limits.lower)} columns, not {matrix.shape[1]}.")
        return UserFunction(field, matrix.dot, lambda _: matrix, (), limits), written.lb, written.ub
    if hasattr(written, "fun") and hasattr(written, "lb"):
        return UserFunction(field, written.fun, written.jac, (), limits), written.lb, written.ub
    if not isinstance(written, Mapping):
        raise FieldError(field, "give a dict, a LinearConstraint or a NonlinearConstraint.")
    for key in written.keys() - _DICT_KEYS:
        raise FieldError(field, f"there is no key {key!r}. {suggest(str(key), _DICT_KEYS)}")
    if (kind := str(written.get("type")).lower()) not in _DICT_LIMITS:
        raise FieldError(field, "set its type to 'ineq', for fun(x) ≥ 0, or 'eq', for fun(x) = 0.")
    function, jacobian, args = written.get("fun"), written.get("jac"), written.get("args", ())
    return UserFunction(field, function, jacobian, args, limits), *_DICT_LIMITS[kind]


class Callables(Functions):
    """The objective, then an inequality for each finite limit. It takes one point at a time."""

    def __init__(
        self, objective: UserFunction, constraints: Any, limits: Limits, start: Array
    ) -> None:
        if len(objective.values(start)) != 1:
            raise FieldError("objective", "it must return one number.")
        if isinstance(constraints, Mapping) or not isinstance(constraints, Iterable):
            constraints = [] if constraints is None else [constraints]
        self._functions, sides = [objective], [_limits("objective", -np.inf, 0, 1)]
        for index, written in enumerate(constraints):
            field = f"constraints[{index}]"
            function, low, high = _read_constraint(field, written, limits)
            self._functions.append(function)
            sides.append(_limits(field, low, high, len(function.values(start))))
        lower, upper = map(np.concatenate, zip(*sides, strict=True))
        capped, floored = np.flatnonzero(upper < np.inf), np.flatnonzero(lower > -np.inf)
        self._rows: Integers = np.r_[capped, floored]
        self._signs = np.r_[np.ones(len(capped)), -np.ones(len(floored))]
        self._levels = np.r_[upper[capped], lower[floored]]
        self.lower, self.upper = lower, upper
        self._two_sided = np.isfinite(upper - lower)
        self.objective, self.limits = objective, limits
        self.by_differences = any(function.by_differences for function in self._functions)
        self.count = len(self._rows)
        self.small = len(start) <= _MOST_DENSE_VARIABLES and self.count <= _MOST_DENSE_ROWS
        self.rough = False
        """Whether forward differences will do for now."""

    def _inequalities(self, parts: Iterable[Array]) -> Array:
        return (np.concatenate(list(parts))[self._rows] - self._levels) * self._signs

    def values(self, points: Array) -> Array:
        return self._inequalities(function.values(points) for function in self._functions)

    def linearized(self, points: Array) -> tuple[Array, Any]:
        return self.values(points), self._jacobian(points)

    def _jacobian(self, point: Array) -> Any:
        """Sparse if any of the user's is, unless the problem is small."""
        slopes: list[Any] = [
            function.slopes(point, self.rough).jacobian for function in self._functions
        ]
        if self.small:
            slopes = [each.toarray() if is_sparse(each) else each for each in slopes]
        if any(map(is_sparse, slopes)):
            from scipy import sparse

            jacobian = sparse.vstack(list(map(sparse.csr_array, slopes)), format="csr")[self._rows]
            jacobian.data = jacobian.data * np.repeat(self._signs, np.diff(jacobian.indptr))
        else:
            jacobian = np.vstack(slopes)[self._rows] * self._signs[:, None]
        return jacobian

    def slope_errors(self, point: Array) -> Array:
        errors = [function.slopes(point, self.rough).errors for function in self._functions]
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
    start = as_numbers("x0", x0)
    if start.ndim != 1 or not start.size or not np.isfinite(start).all():
        raise FieldError("x0", "give a flat list of finite numbers.")
    if gradient is not None and jac is not None:
        raise FieldError("jac", "it is another name for gradient. Give only one of them.")
    limits, args = _read_bounds(bounds, len(start)), args if isinstance(args, tuple) else (args,)
    goal = UserFunction("objective", objective, jac if gradient is None else gradient, args, limits)
    with np.errstate(all="ignore"):
        return Callables(goal, constraints, limits, limits.project(start)), start
