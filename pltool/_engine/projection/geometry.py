"""Two points, a set, and a witness that tours the set."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Bounds, Domain
from pltool._engine.methods.nesterov import accelerate, constant_momentum
from pltool._engine.numerics.search import lowest
from pltool._engine.objectives import Quadratic

TICKS = 101
LONGEST_STEP = 2.0


@dataclass(frozen=True)
class Geometry:
    domain: Domain
    point: Array
    second: Array
    stretch: float
    frame_around: Callable[[Array], Bounds]
    """The part of space that a picture of some points shows. The witness stays within it."""

    @cached_property
    def projection(self) -> Array:
        return self.domain.project(self.point)

    @property
    def distance(self) -> float:
        """From x to the set. Projecting a point of the set may move it by a rounding error."""
        moved = float(norm(self.point - self.projection))
        return moved if moved > 1e-14 * np.abs(self.point).max() else 0.0

    @cached_property
    def second_projection(self) -> Array:
        return self.domain.project(self.second)

    def frame(self, *also: Array) -> Bounds:
        anchor = self.domain.project(np.zeros(len(self.point)))
        lower, upper = self.domain.bounds(len(self.point)) or (anchor - 2, anchor + 2)
        return self.frame_around(np.vstack([lower, upper, self.point, self.projection, *also]))

    @cached_property
    def scale(self) -> float:
        """The size of the coordinates, and so of their rounding errors."""
        return float(np.abs(self.frame(self.second)).max())

    @cached_property
    def tour(self) -> Array:
        """A closed path in the set, at an even pace: round its edge, if that is in sight."""
        lower, upper = self.frame()
        dimension, middle, reach = len(lower), (lower + upper) / 2, (upper - lower) / 2
        if dimension != 2:
            draws = np.random.default_rng(0).uniform(-1, 1, (12, dimension))
            stops = self.domain.project(middle + reach * draws)
        elif self.domain.bounds(2) is None:
            angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
            ring = np.c_[np.cos(angles), np.sin(angles)]
            stops = self.domain.project(self.projection + 0.7 * reach * ring)
        else:
            stops = self.domain.outline(lower, upper)
        stops = np.vstack([stops, stops[0]])
        travelled = np.r_[0, np.cumsum(norm(np.diff(stops, axis=0)))]
        places = np.linspace(0, travelled[-1], TICKS)
        return self.domain.project(np.transpose([np.interp(places, travelled, x) for x in stops.T]))

    @cached_property
    def witnesses(self) -> Array:
        """Points of the set to test claims on: the tour, and some close round the projection."""
        nudges = np.random.default_rng(1).normal(size=(60, len(self.point)))
        nudges *= self.scale * np.geomspace(1e-2, 10, 60)[:, None]
        return np.vstack([self.tour, self.domain.project(self.projection + nudges)])

    def angles(self, witnesses: Array) -> Array:
        """In degrees, at Π(x), between x and each witness. NaN where either is Π(x) itself."""
        out, along = self.point - self.projection, witnesses - self.projection
        defined = np.minimum(norm(out), norm(along)) > 1e-7 * self.scale
        cosines = dot(along, out) / np.where(defined, norm(out) * norm(along), np.nan)
        return np.degrees(np.arccos(np.clip(cosines, -1, 1)))

    @cached_property
    def _quadratic(self) -> Quadratic:
        return Quadratic(mu=1 / self.stretch, beta=1.0, angle=-20.0)

    def value(self, points: Array) -> Array:
        """Of f, a quadratic round x whose steepest curvature is 1."""
        return self._quadratic.value(points - self.point)

    def gradient(self, points: Array) -> Array:
        return self._quadratic.gradient(points - self.point)

    @cached_property
    def minimizer(self) -> Array:
        """Of f on the set."""
        start, momentum = self.projection, constant_momentum(self.stretch)
        if not self.domain.convex:
            start, _ = lowest(self.value, self.gradient, self.domain, self.tour[::10], steps=20)
            momentum = 0.0
        steps = accelerate(self.gradient, self.domain.project, start, 1.0, repeat(momentum))
        for step in islice(steps, 1000):
            if norm(step.landing - step.origin) <= 1e-13 * self.scale:
                break
        return step.landing

    @property
    def sizes(self) -> Array:
        return np.linspace(0, LONGEST_STEP, TICKS)

    def stepped(self, point: Array) -> Array:
        """Where a gradient step of each size leads, before its projection."""
        return point - self.sizes[:, None] * self.gradient(point)

    def displacements(self, point: Array) -> Array:
        return norm(self.domain.project(self.stepped(point)) - point)

    def slopes(self, witnesses: Array) -> Array:
        return dot(witnesses - self.minimizer, self.gradient(self.minimizer))
