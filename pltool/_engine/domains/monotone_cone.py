"""The monotone cone θ_1 ≤ θ_2 ≤ … ≤ θ_d. Projecting onto it is isotonic regression."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains.base import Domain


@component
class MonotoneCone(Domain):
    title: ClassVar[str] = "Monotone cone"
    kind: Literal["monotone_cone"] = "monotone_cone"

    def project(self, points: Array) -> Array:
        """Coordinate i is max over j ≤ i of min over k ≥ i of the mean of coordinates j to k."""
        dimension = points.shape[-1]
        fitted = np.full(points.shape, -np.inf)
        for first in range(dimension):
            means = np.cumsum(points[..., first:], axis=-1) / np.arange(1, dimension - first + 1)
            least = np.minimum.accumulate(means[..., ::-1], axis=-1)[..., ::-1]
            fitted[..., first:] = np.maximum(fitted[..., first:], least)
        return fitted

    def inequalities(self, point: Array) -> Array:
        return -np.diff(point)
