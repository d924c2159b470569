"""Finding the pace at which a drift changes the function by no more than the user's C_t."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pltool._engine.arrays import Array, norm
from pltool._engine.constants import Constants
from pltool._engine.domains import Domain
from pltool._engine.drifts.base import Drift
from pltool._engine.drifts.moving import MovingFunction
from pltool._engine.lazy import cached_property
from pltool._engine.objectives import Objective, Placement
from pltool._engine.search import lattice

_LATTICE_SIDE = 161


@dataclass(frozen=True)
class Stage:
    """A function, a bounded domain and a kind of drift: all that does not depend on the pace."""

    objective: Objective
    domain: Domain
    drift: Drift
    dimension: int

    @cached_property
    def _middle(self) -> Array:
        lower, upper = self.domain.require_bounds(self.dimension)
        return (lower + upper) / 2

    @cached_property
    def _room(self) -> Array:
        lower, upper = self.domain.require_bounds(self.dimension)
        return np.resize((upper - lower) / 2, 2)

    @cached_property
    def _anchor(self) -> Array:
        if self.objective.least_at_origin:
            return np.zeros(self.dimension)
        return self.objective.minimum(self.domain, self.dimension)[0]

    def _centers(self, offsets: Array) -> Array:
        centers = np.tile(self._middle, (len(offsets), 1))
        centers[:, :2] += offsets[:, : self.dimension]
        return self.domain.project(centers)

    @cached_property
    def _extremes(self) -> Array:
        return self._centers(self.drift.extremes(self._room))

    @cached_property
    def constants(self) -> Constants:
        """μ and β for every round at once."""
        placement = Placement(self.domain, self._extremes - self._anchor, self.drift.turns)
        return self.objective.constants(placement)

    @cached_property
    def _reach(self) -> float:
        """How far a point of the domain can be from the minimizer."""
        return self.domain.farthest(self._middle) + float(norm(self._extremes - self._middle).max())

    @cached_property
    def _steepest(self) -> tuple[float, float]:
        """Upper bounds on the change in f for a unit of translation, and for a radian of turn."""
        beta, reach = self.constants.beta.value, self._reach
        if self.dimension > 2:
            slope = float(norm(self.objective.gradient(self._anchor))) + beta * reach
            return slope, slope * reach
        lower, upper = self.domain.require_bounds(self.dimension)
        bounds = lower - self._extremes.max(axis=0), upper - self._extremes.min(axis=0)
        if self.drift.turns:
            bounds = np.full(2, -reach), np.full(2, reach)
        # Every point is within `mesh` of a node, and β limits what can happen in between.
        mesh = float(norm(bounds[1] - bounds[0])) / (_LATTICE_SIDE - 1) / 2
        nodes = lattice(bounds, _LATTICE_SIDE).reshape(-1, self.dimension)
        nodes = nodes[norm(nodes) <= reach + mesh]
        slopes = np.nan_to_num(self.objective.gradient(self._anchor + nodes), posinf=0, neginf=0)
        slope = float(norm(slopes).max()) + beta * mesh
        torque = float(np.abs(nodes[:, 0] * slopes[:, -1] - nodes[:, -1] * slopes[:, 0]).max())
        return slope, torque + (slope + beta * reach) * mesh

    def _change_bound(self, moving: MovingFunction) -> float:
        if moving.changes_are_exact:
            return float(moving.changes().max())
        slope, torque = self._steepest
        changes = slope * norm(np.diff(moving.centers, axis=0)) + torque * np.diff(moving.angles)
        return float(changes.max(initial=0))

    def paced(self, size: float, rounds: int, seed: int) -> tuple[MovingFunction, bool]:
        """The fastest drift whose changes are at most `size`, and whether it ran out of room."""

        def at(pace: float) -> MovingFunction:
            offsets, angles = self.drift.course(pace, rounds, self._room, seed)
            centers = self._centers(offsets)
            return MovingFunction(self.objective, self.domain, self._anchor, centers, angles)

        fastest = self._change_bound(at(1.0))
        if fastest <= size:
            return at(1.0), rounds > 1 and fastest < size * (1 - 1e-9)
        return at(_largest(lambda pace: self._change_bound(at(pace)) <= size)), False


def _largest(fits: Callable[[float], bool]) -> float:
    """Bisect in the logarithm, since a pace may be tiny. The result was seen to fit, or is 0."""
    best, low, high = 0.0, -40.0, 0.0
    for _ in range(24):
        middle = (low + high) / 2
        if fits(pace := float(np.exp(middle))):
            best, low = pace, middle
        else:
            high = middle
    return best
