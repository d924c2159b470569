"""No restriction on θ."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.domains.base import Domain


@component
class WholeSpace(Domain):
    title: ClassVar[str] = "Whole space"
    kind: Literal["whole_space"] = "whole_space"

    def project(self, points: Array) -> Array:
        return points

    def inequalities(self, point: Array) -> Array:
        return np.empty(0)

    def linearized(self, point: Array) -> tuple[Array, Array]:
        return np.empty(0), np.empty((0, len(point)))
