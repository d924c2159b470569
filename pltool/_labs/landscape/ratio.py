"""The PL ratio D/(2·gap) over the domain, and its worst point."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.numerics.estimate import centrality, pl_ratio
from pltool._engine.numerics.search import lowest_without_gradient
from pltool._engine.objectives.properties import FunctionProperties


@dataclass(frozen=True)
class Ratio:
    properties: FunctionProperties

    @cached_property
    def _least_gap(self) -> float:
        """Below this, a gap is rounding and the ratio is 0/0."""
        gaps = self.properties.gaps(self.properties.placement.samples)
        typical = np.median(np.r_[gaps[np.isfinite(gaps)], 0])
        return float(1e-11 * typical + 1e-10 * abs(self.properties.minimum))

    def at(self, points: Array) -> Array:
        properties = self.properties
        gaps = properties.gaps(points)
        gaps = np.where(gaps > self._least_gap, gaps, np.nan)
        slopes = properties.objective.gradient(points)
        return pl_ratio(gaps, slopes, properties.domain, points, properties.constants.beta.value)

    @cached_property
    def worst_point(self) -> Array:
        properties, points = self.properties, self.properties.placement.samples
        found, least = lowest_without_gradient(self.at, properties.domain, points)
        # Where a whole region is worst, show a point of it clear of the edge and the minimizer.
        ties = points[self.at(points) <= least * (1 + 1e-6)]
        if len(ties) == 0:
            return found
        return ties[np.argmax(centrality(ties, points) * norm(ties - properties.minimizer))]

    @property
    def worst(self) -> float:
        return float(self.at(self.worst_point))
