"""A step that a player may be given, or else reads off the problem."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import parameter
from pltool._engine.problems import Problem


def step_parameter(help: str) -> float | None:
    return parameter(None, "Step η", help, above=0, most=1e12, slider=(0.001, 10))


def dual_steps(step: float | None, problem: Problem) -> Array:
    return problem.scale.dual_steps if step is None else np.full(problem.count - 1, step)
