"""The PL ratio D/(2·gap) over the domain, and its worst point."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.arrays import Array, norm
from pltool._engine.estimate import centrality, pl_ratio
from pltool._engine.lazy import cached_property
from pltool._engine.objectives.survey import Survey
from pltool._engine.search import lowest_without_gradient


@dataclass(frozen=True)
class Ratio:
    survey: Survey

    @cached_property
    def _least_gap(self) -> float:
        """Below this, a gap is rounding and the ratio is 0/0."""
        gaps = self.survey.gaps(self.survey.placement.samples)
        typical = np.median(np.r_[gaps[np.isfinite(gaps)], 0])
        return float(1e-11 * typical + 1e-10 * abs(self.survey.minimum))

    def at(self, points: Array) -> Array:
        survey = self.survey
        gaps = survey.gaps(points)
        gaps = np.where(gaps > self._least_gap, gaps, np.nan)
        slopes = survey.objective.gradient(points)
        return pl_ratio(gaps, slopes, survey.domain, points, survey.constants.beta.value)

    @cached_property
    def worst_point(self) -> Array:
        survey, points = self.survey, self.survey.placement.samples
        found, least = lowest_without_gradient(self.at, survey.domain, points)
        # Where a whole region is worst, show a point of it clear of the edge and the minimizer.
        ties = points[self.at(points) <= least * (1 + 1e-6)]
        if len(ties) == 0:
            return found
        return ties[np.argmax(centrality(ties, points) * norm(ties - survey.minimizer))]

    @property
    def worst(self) -> float:
        return float(self.at(self.worst_point))
