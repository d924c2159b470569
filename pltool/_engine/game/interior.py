"""The inside of a problem's constraints and domain, and how to find a point of it."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.domains import WholeSpace
from pltool._engine.problems import Functions, Problem
from pltool._engine.solution.equalities import equality_rows, inequality_rows
from pltool._engine.solution.sqp import sqp_iterates

_ON_THE_SURFACE = 1e-13
_LEAST_ROOM, _AMPLE_ROOM = 1e-9, 0.05
_MOST_CORRECTIONS, _MOST_SEARCH_STEPS = 20, 60


class Interior:
    """At one point: the objective, every inequality, then every equality, with the domain's."""

    def __init__(self, problem: Problem, count_call: Callable[[], None] = lambda: None) -> None:
        self.problem, self._count_call = problem, count_call
        self.equal_rows, self.unequal_rows = equality_rows(problem), inequality_rows(problem)
        self._sides = np.isfinite(problem.domain.inequalities(problem.start))
        self._planes = len(problem.domain.equalities(problem.start))
        self.inequalities = len(self.unequal_rows) + int(self._sides.sum())
        """m."""
        self.unequal = slice(1, 1 + self.inequalities)
        self.equal = slice(1 + self.inequalities, None)

    def _arranged(self, own: Array, domains: Array) -> Array:
        sides = int(self._sides.sum())
        parts = own[:1], own[self.unequal_rows], domains[:sides], own[self.equal_rows]
        return np.concatenate([*parts, domains[sides : sides + self._planes]])

    def values(self, point: Array) -> Array:
        domain = self.problem.domain
        domains = np.concatenate(
            [domain.inequalities(point)[self._sides], domain.equalities(point)]
        )
        return self._arranged(self.problem.functions.values(point), domains)

    def jacobian(self, point: Array) -> Array:
        self._count_call()
        own = self.problem.functions.linearized(point)[1]
        walled = self._planes or self._sides.any()
        return self._arranged(own, self.problem.domain.linearized(point)[1] if walled else own[:0])

    def weights(self, multipliers: Array) -> Array:
        """Of the problem's own g_0, …, g_m, from those of the rows here."""
        weights = np.eye(1, self.problem.count)[0]
        weights[self.unequal_rows] = multipliers[self.unequal][: len(self.unequal_rows)]
        signed = multipliers[self.equal][: len(self.equal_rows)]
        weights[self.equal_rows], weights[self.equal_rows + 1] = signed, -signed
        return np.maximum(weights, 0)

    def holds(self, values: Array) -> bool:
        """Whether these are the values of a point strictly inside the inequalities."""
        return bool(np.isfinite(values).all() and np.all(values[self.unequal] < 0))

    def onto_equalities(self, point: Array, normals: Array) -> Array | None:
        """A point nearby that meets them to rounding, by Newton's method from these gradients."""
        if len(normals) == 0:
            return point
        last = np.inf
        for _ in range(_MOST_CORRECTIONS):
            errors = self.values(point)[self.equal]
            if not (np.isfinite(errors).all() and np.isfinite(normals).all()):
                break
            error = float(np.max(np.abs(errors) / (norm(normals) * (1 + norm(point)) + 1e-300)))
            if error <= _ON_THE_SURFACE:
                return point
            if error > 0.1 * last:
                normals = np.nan_to_num(self.jacobian(point)[self.equal], posinf=0, neginf=0)
            point, last = point - np.linalg.lstsq(normals, errors)[0], error
        return None

    def strictly_feasible_point(self) -> tuple[Array, bool]:
        """The start if it will do, or else by phase I. Failing that, the nearest miss."""
        nearest, least = self.problem.start, np.inf
        for start in (self.problem.start, *self.problem.other_starts):
            if not np.isfinite(self.values(start)).all():
                continue
            search = _PhaseOne(self, start)
            if (point := search.settled(start, _LEAST_ROOM)) is not None:
                return point, True
            end = np.r_[start, search.values(np.r_[start, 0])[1:].max()]
            lifted = Problem(search, WholeSpace(), end)
            for iterate in islice(sqp_iterates(lifted, end), _MOST_SEARCH_STEPS):
                end = iterate.point
                if (point := search.settled(end[:-1], _AMPLE_ROOM / 2)) is not None:
                    return point, True
            if (point := search.settled(end[:-1], _LEAST_ROOM)) is not None:
                return point, True
            if (miss := self.problem.functions.values(end[:-1])[1:].max(initial=0)) < least:
                nearest, least = self.problem.domain.project(end[:-1]), miss
        return nearest, False


class _PhaseOne(Functions):
    """Of (θ, s): minimize s, with each g_i at most s in units of distance, and the equalities."""

    def __init__(self, interior: Interior, start: Array) -> None:
        self._interior = interior
        self._jacobian_at_start = interior.jacobian(start)
        lengths = np.nan_to_num(norm(self._jacobian_at_start), posinf=0)
        self._units = np.maximum(lengths * (1 + norm(start)), np.abs(interior.values(start)))
        self._units[self._units == 0] = 1
        equal = np.arange(len(lengths))[interior.equal]
        self._rows = np.r_[np.arange(1, len(lengths)), equal]
        self._scales = (
            np.r_[np.ones(len(lengths) - 1), -np.ones(len(equal))] / self._units[self._rows]
        )
        self._loosened = 1.0 * (self._rows <= interior.inequalities)
        self.count = len(self._rows) + 2

    def values(self, points: Array) -> Array:
        slack, found = points[-1], self._interior.values(points[:-1])
        # Where the objective has no value, neither has this problem.
        rows = self._scales * found[self._rows] - self._loosened * slack
        return np.r_[slack + 0 * found[0], rows, -_AMPLE_ROOM - slack]

    def linearized(self, points: Array) -> tuple[Array, Array]:
        normals = self._scales[:, None] * self._interior.jacobian(points[:-1])[self._rows]
        up = np.eye(len(points))[-1]
        return self.values(points), np.vstack([up, np.c_[normals, -self._loosened], -up])

    def settled(self, point: Array, room: float) -> Array | None:
        """The point moved onto the equalities, if it then has this much room."""
        interior = self._interior
        moved = interior.onto_equalities(point, self._jacobian_at_start[interior.equal])
        if moved is None or not interior.holds(values := interior.values(moved)):
            return None
        # A set that is small beside the start's distance still has room, in its own units.
        rounding = 1e-6 * self._units if room == _LEAST_ROOM else self._units
        return moved if np.all((values < -room * rounding)[interior.unequal]) else None
