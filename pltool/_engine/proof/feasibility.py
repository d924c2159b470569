"""Points that are proved to be feasible, or to lie within rounding of a feasible point."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.proof.algebra import at, gradient
from pltool._engine.proof.enclosure import Enclosure, enclose
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.matrices import independent_columns, simple_fractions
from pltool._engine.proof.model import Model, holds
from pltool._engine.proof.terms import ONE, ZERO, Term, summands

_DENOMINATORS = 1, 12, 10**4
_MARGINS = 4e-15, 1e-13, 1e-11


class Witness(NamedTuple):
    point: Array
    ceiling: float
    """Some feasible point here has an objective of at most this."""
    exact: tuple[Fraction, ...] | None = None
    """That point, if it is rational."""


def exact_witness(model: Model, point: Sequence[Fraction]) -> Witness | None:
    if (
        all(holds(guard, enclose(at(guard.term, point))) for guard in model.guards)
        and all(at(row, point) is ZERO for row in model.equalities)
        and all(enclose(at(row, point)).high <= 0 for row in model.inequalities)
    ):
        ceiling = float(enclose(at(model.objective, point)).high)
        return Witness(np.array(point, dtype=float), ceiling, tuple(point))
    return None


def _independent(rows: tuple[Term, ...]) -> tuple[Term, ...]:
    """Without the equalities that are combinations of the others, which Newton's method rejects."""
    if len(rows) < 2:
        return rows
    columns = [dict(pairs) | {ONE: constant} for pairs, constant in map(summands, rows)]
    parts = dict.fromkeys(part for column in columns for part in column)
    matrix = np.array([[column.get(part, Fraction(0)) for column in columns] for part in parts])
    return tuple(rows[index] for index in independent_columns(matrix))


class Verifier:
    def __init__(self, model: Model) -> None:
        self._functions = model.problem.functions
        self._model = model = replace(model, equalities=_independent(model.equalities))
        rows = [*model.equalities, *model.inequalities]
        self._values = Enclosure([model.objective, *rows])
        self._slopes = Enclosure([each for row in rows for each in gradient(row, model.dimension)])

    def witness(self, point: Array) -> Witness | None:
        """The best that is proved at or near a point. Round numbers win a tie."""
        best = self._nudged(point)
        tried = set()
        for denominator in _DENOMINATORS:
            simple = tuple(simple_fractions(point, denominator))
            rounded = np.array(simple, dtype=float)
            if simple in tried or np.any(np.abs(rounded - point) > 2e-2 * (1 + np.abs(point))):
                continue
            tried.add(simple)
            if best and self._functions.values(rounded)[0] > _just_over(best.ceiling):
                continue
            if found := exact_witness(self._model, simple):
                return found if not best or found.ceiling <= _just_over(best.ceiling) else best
        return best

    def _jacobian(self, box: Interval) -> Interval:
        return self._slopes(box).reshape(-1, self._model.dimension)

    def _nudged(self, point: Array) -> Witness | None:
        """Just inside the inequalities, where a box is shown to hold a root of the equalities."""
        count = len(self._model.equalities)
        if count == 0 and (found := self._holding(point, Interval.point(point))):
            return found
        values = self._values(Interval.point(point)).middle[1:]
        jacobian = self._jacobian(Interval.point(point)).middle.clip(-1e100, 1e100)
        sizes = np.abs(jacobian) @ (np.abs(point) + 1e-3 * norm(point) + 1e-30)
        sizes[:count] = 0
        for margin in _MARGINS:
            limits = -values - margin * sizes
            step = nearest_point(
                np.vstack([jacobian, -jacobian[:count]]), np.r_[limits, -limits[:count]]
            )
            if step is None:
                return None
            moved = point + step[0]
            box = self._round_a_root(moved, jacobian[:count]) if count else Interval.point(moved)
            if box and (found := self._holding(moved, box)):
                return found
        return None

    def _holding(self, point: Array, box: Interval) -> Witness | None:
        values = self._values(box).high
        met = np.all(values[1 + len(self._model.equalities) :] <= 0) and self._model.is_defined(box)
        return Witness(point, float(values[0])) if met and values[0] < np.inf else None

    def _round_a_root(self, point: Array, jacobian: Array) -> Interval | None:
        """Krawczyk's test: Newton's map takes a small box into itself, so it has a fixed point."""
        count = len(jacobian)
        lengths = np.maximum(norm(jacobian), 1e-300)
        across = np.linalg.pinv(jacobian / lengths[:, None])
        errors = self._values(Interval.point(point)).largest[1 : 1 + count] / lengths
        radius = 4 * float(errors.max()) + 1e-300
        reach = np.abs(across).sum(axis=1) * radius * 1.01
        box = Interval.point(point) + Interval(-reach, reach)
        slopes = self._jacobian(box)[:count] * Interval.point(1 / lengths[:, None])
        mapped = (slopes[:, :, None] * Interval.point(across[None])).sum(axis=1)
        contraction = (Interval.point(np.eye(count)) - mapped).largest.sum(axis=1).max()
        return box if contraction < 0.5 else None


def _just_over(value: float) -> float:
    return value + 1e-11 * abs(value) + 1e-25
