"""A problem that a Python caller wrote as functions of one point."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from pltool._engine.core.arrays import Array, Vector, as_vector
from pltool._engine.core.errors import FieldError, PltoolError
from pltool._engine.core.interruption import checkpoint
from pltool._engine.core.text import format_vector
from pltool._engine.core.user_code import FromPython, raised
from pltool._engine.domains import AnyDomain, Domain
from pltool._engine.domains.limits import Limits
from pltool._engine.numerics.curvature import extreme_curvatures
from pltool._engine.problems.functions import Curvature, Functions
from pltool._engine.problems.problem import Problem
from pltool._engine.problems.statement import Statement

_MOST_NUMBERS_KEPT = 2_000_000
_CURVATURE_GRADIENTS = 200
_OUTSIDE_ITS_DOMAIN = re.compile(r"math domain error|expected a (positive|nonnegative) input")


class ProblemSource(ABC):
    """The base of `pltool.Problem`, which reads SciPy's spellings above the engine."""

    @abstractmethod
    def _posed(self) -> Problem:
        """On its own bounds, from its own start."""


class UserProblem(FromPython, Statement):
    title: ClassVar[str] = "Your own functions"
    users_own: ClassVar[bool] = True
    shapes = ()

    @classmethod
    def of(cls, source: Any) -> "UserProblem":
        if not isinstance(source, ProblemSource):
            raise PltoolError("give a table with a kind, or pltool.Problem(objective, x0).")
        return cls(source)

    def own_space(self, domain: AnyDomain | None, start: Vector | None) -> tuple[Domain, Vector]:
        own = self.source._posed()
        if domain and len(own.domain.inequalities(own.start)):
            raise FieldError("domain", "the problem has bounds already. Give only one of them.")
        for field, size in (
            ("domain", domain and domain.dimension),
            ("start", start and len(start)),
        ):
            if size not in (None, own.dimension):
                raise FieldError(field, f"give {own.dimension} coordinates like x0, not {size}.")
        return domain or own.domain, start or as_vector(own.start)

    def _without_shapes(self, domain: Domain, start: Array) -> Problem:
        return replace(self.source._posed(), domain=domain, start=start)


class Pointwise(Functions):
    """Serves batches from functions of one point, which are never called beyond their limits."""

    batched = False

    def __init__(self, functions: Functions, rows: list[int], limits: Limits) -> None:
        self._functions, self._rows, self._limits, self.count = functions, rows, limits, len(rows)
        self._values: dict[bytes, Array] = {}
        self._tangents: dict[bytes, Array] = {}

    def values(self, points: Array) -> Array:
        return self._each(points, self._value_at, self._values, (self.count,))

    def linearized(self, points: Array) -> tuple[Array, Array]:
        shape = self.count, 1 + points.shape[-1]
        tangents = self._each(points, self._tangent_at, self._tangents, shape)
        return tangents[..., 0], tangents[..., 1:]

    def _value_at(self, point: Array) -> Array:
        return self._functions.values(point)[self._rows]

    def _tangent_at(self, point: Array) -> Array:
        jacobian: Any
        values, jacobian = self._functions.linearized(point)
        self._values[point.tobytes()] = values[self._rows]
        dense = jacobian if isinstance(jacobian, np.ndarray) else jacobian.toarray()
        return np.column_stack([values, dense])[self._rows]

    def _each(
        self,
        points: Array,
        evaluate: Callable[[Array], Array],
        known: dict[bytes, Array],
        shape: tuple[int, ...],
    ) -> Array:
        """Players and diagnostics return to the same points, so recent results are kept."""
        if len(known) * (math.prod(shape) + points.shape[-1] + 30) > _MOST_NUMBERS_KEPT:
            self._values.clear()
            self._tangents.clear()
        rows = self._limits.project(points).reshape(-1, points.shape[-1])
        found = np.full((len(rows), *shape), np.nan)
        for index in np.flatnonzero(np.isfinite(rows).all(axis=1)):
            if (key := rows[index].tobytes()) not in known:
                checkpoint()
                known[key] = _where_defined(evaluate, rows[index])
            found[index] = known[key]
        return found.reshape(*points.shape[:-1], *shape)

    def curvature(self, domain: Domain, samples: Array) -> Curvature:
        directions = min(samples.shape[-1], 20 + 2 * self.count, 100)
        chosen = samples[:: -(-len(samples) * (directions + 1) // _CURVATURE_GRADIENTS)]
        nudge = 1e-5 * (1 + np.abs(chosen).max())
        inside = np.clip(chosen, self._limits.lower + nudge, self._limits.upper - nudge)
        found = np.array(
            [extreme_curvatures(self._jacobian, point, nudge, directions) for point in inside]
        )
        return Curvature.estimated(found[:, 0].min(axis=0), found[:, 1].max(axis=0))

    def _jacobian(self, point: Array) -> Array:
        return self.linearized(point)[1]


def _where_defined(evaluate: Callable[[Array], Array], point: Array) -> Any:
    """Python's own arithmetic raises where NumPy's gives NaN, and both mean undefined."""
    try:
        return evaluate(point)
    except PltoolError:
        raise
    except Exception as error:
        undefined = isinstance(error, ArithmeticError | np.linalg.LinAlgError)
        if undefined or _OUTSIDE_ITS_DOMAIN.match(str(error)):
            return np.nan
        place = f"at x = {format_vector(point)}"
        raise raised("problem", "your function", place, error) from error
