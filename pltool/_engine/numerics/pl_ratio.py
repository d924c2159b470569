"""The PL ratio D/(2·gap): the largest μ for which the proximal PL inequality holds at a point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Domain
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.numerics.estimate import centrality
from pltool._engine.numerics.search import Map, lowest, lowest_without_gradient, worst_if_undefined

_ROUNDING_SHARE = 1e-11


@dataclass(frozen=True)
class PlRatio:
    value: Map
    gradient: Map
    domain: Domain
    samples: Array
    beta: float
    minimizer: Array
    minimum: float

    @cached_property
    def typical_gap(self) -> float:
        gaps = self.value(self.samples) - self.minimum
        finite = gaps[np.isfinite(gaps)]
        return float(np.median(finite)) if len(finite) else float("nan")

    def at(self, points: Array, least_share: float = _ROUNDING_SHARE) -> Array:
        """NaN where the gap is under that share of a typical one, since the ratio nears 0/0."""
        gaps = self.value(points) - self.minimum
        least_gap = least_share * max(self.typical_gap, 0) + 1e-10 * abs(self.minimum)
        slopes = self.gradient(points)
        moves = self.domain.project(points - slopes / self.beta) - points
        progress = np.maximum(promised_progress(slopes, moves, self.beta), 0)  # but for rounding
        return progress / (2 * np.where(gaps > least_gap, gaps, np.nan))

    def least(self, points: Array, least_share: float = _ROUNDING_SHARE) -> tuple[Array, float]:
        return lowest_without_gradient(lambda at: self.at(at, least_share), self.domain, points)

    @cached_property
    def worst_point(self) -> Array:
        found, least = self.least(self.samples)
        # Where a whole region is worst, give a point of it clear of the edge and the minimizer.
        ties = self.samples[self.at(self.samples) <= least * (1 + 1e-6)]
        if len(ties) == 0:
            return found
        return ties[np.argmax(centrality(ties, self.samples) * norm(ties - self.minimizer))]

    @property
    def worst(self) -> float:
        return float(self.at(self.worst_point))


def estimate_pl(
    value: Map,
    gradient: Map,
    domain: Domain,
    points: Array,
    beta: float,
    outskirts: Sequence[Array] = (),
) -> float:
    minimizer, minimum = lowest(value, gradient, domain, points)
    ratio = PlRatio(value, gradient, domain, points, beta, minimizer, minimum)
    if np.isnan(ratio.typical_gap):
        return 0.0
    starts = np.vstack([points, *outskirts[:1]])
    point, mu = ratio.least(starts)
    # A ratio that keeps falling on the way to the minimum, as that of x⁴ does, has no floor.
    near_minimum = value(point) - minimum < 1e-8 * ratio.typical_gap
    vanishes = near_minimum and mu < ratio.least(starts, 1e-6)[1] / 4
    if outskirts:
        # Nor has one that keeps falling on the way to infinity, as that of √(1 + x²) does.
        far = outskirts[-1]
        outwards = far[worst_if_undefined(ratio.at(far, 1)).argmin()] - minimizer
        beyond = domain.project(minimizer + np.array([[1], [16], [256]]) * outwards)
        ray = worst_if_undefined(ratio.at(beyond, 1))
        vanishes |= bool(ray[2] < ray[1] / 3 < ray[0] / 9)
        mu = min(mu, float(ray[0]))
    return 0.0 if vanishes or mu < 1e-8 * beta else min(mu, beta)
