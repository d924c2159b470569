"""Gradient descent's gap after a few steps, against the size of its step."""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.objectives.composite import Splitting
from pltool._engine.objectives.properties import FunctionProperties

_SWEPT_STEPS = 30


@dataclass(frozen=True)
class StepSweep:
    count: int
    sizes: Array
    """Up to 2.5/β, and lastly the run's own."""
    gaps: Array


def sweep_steps(properties: FunctionProperties, size: float, steps: int) -> StepSweep:
    count = min(steps, _SWEPT_STEPS)
    sizes = np.r_[np.linspace(0, 2.5, 101) / properties.own.beta.value, size]
    points = np.tile(properties.start, (len(sizes), 1))
    split = Splitting.of(properties)
    for _ in range(count):
        points = split.step(points, sizes[:, None])
    return StepSweep(count, sizes, properties.gaps(points))
