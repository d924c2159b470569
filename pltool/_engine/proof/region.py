"""One function on one convex set, in both exact terms and floating point."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain
from pltool._engine.numerics.search import samples
from pltool._engine.proof.algebra import gradient
from pltool._engine.proof.curvature import Hessian
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import Proof, minimum_of_component
from pltool._engine.proof.terms import Term


@dataclass(frozen=True, eq=False)
class Region:
    model: Model
    """Its constraints are the set's walls."""
    domain: Domain
    share: float
    """Of the whole function, as `minimum_of_component` takes it."""

    @cached_property
    def minimum(self) -> Proof:
        return minimum_of_component(self.model, self.share)

    @property
    def term(self) -> Term:
        return self.model.objective

    @property
    def dimension(self) -> int:
        return self.model.dimension

    @property
    def box(self) -> Interval:
        return self.model.feasible_box

    @property
    def is_box(self) -> bool:
        return not self.model.constraints

    @property
    def bounded(self) -> bool:
        return bool(np.isfinite(self.box.width).all())

    @cached_property
    def slopes(self) -> list[Term]:
        return gradient(self.term, self.dimension)

    @cached_property
    def enclosure(self) -> Enclosure:
        """Of the value, and then the gradient."""
        return Enclosure([self.term, *self.slopes])

    @cached_property
    def hessian(self) -> Hessian:
        return Hessian(self.term, self.dimension)

    def value(self, points: Array) -> Array:
        return self.model.problem.functions.values(points)[..., 0]

    def gradient(self, points: Array) -> Array:
        return self.model.problem.functions.linearized(points)[1][..., 0, :]

    def hessians(self, points: Array) -> Array:
        """In floating point, and finite enough to factorize."""
        return np.nan_to_num(self.hessian(Interval.point(points)).middle).clip(-1e150, 1e150)

    @cached_property
    def centre(self) -> Array:
        best = self.minimum.witness
        usable = best is not None and self.minimum.result != "unbounded"
        return best.point if best and usable else self.domain.project(self.box.middle)

    @cached_property
    def samples(self) -> Array:
        """Of the whole set or, where that has no end, of a few windows round the minimizer."""
        windows = [
            self.box & Interval(self.centre - reach, self.centre + reach) for reach in (1, 6, 50)
        ]
        windows = [self.box] * self.bounded + [
            each for each in windows if np.any(each.width < self.box.width)
        ]
        side = 25 if self.dimension > 1 else 15
        return np.vstack(
            [samples(self.domain, (each.low, each.high), side) for each in windows or [self.box]]
        )

    @cached_property
    def directions(self) -> Array:
        """Simple ones: the axes, and the two diagonals, each way."""
        alternating = np.resize([1.0, -1.0], self.dimension)
        simple = np.vstack([np.eye(self.dimension), np.ones(self.dimension), alternating])
        return np.unique(np.vstack([simple, -simple]), axis=0)[::-1]

    @cached_property
    def rays(self) -> list[Array]:
        """Those that stay in the set for ever."""
        return [
            ray
            for ray in self.directions
            if self.domain.contains(self.centre + 1e15 * ray) and not self.bounded
        ]
