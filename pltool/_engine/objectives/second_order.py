"""What methods ask of a function beyond its gradient: its Hessian, and where it has none."""

from functools import lru_cache

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.formula import Expression, Program, degree, is_smooth
from pltool._engine.numerics.estimate import halve_segments, has_jump, hessians, largest_curvature
from pltool._engine.objectives.base import Objective, Placement
from pltool._engine.objectives.finite_sums import FiniteSum, SquaredLoss
from pltool._engine.objectives.leaky import Leaky
from pltool._engine.objectives.quadratic import Quadratic
from pltool._engine.objectives.rank_deficient import RankDeficient
from pltool._engine.objectives.typed import TypedObjective


def hessian(objective: Objective, points: Array) -> Array:
    """Exact for a formula, a quadratic and data. Otherwise from differences of exact gradients."""
    dimension = points.shape[-1]
    if isinstance(objective, TypedObjective):
        program = _program(objective.expression, objective.names(dimension))
        return program.hessians(points)[..., 0, :, :]
    if isinstance(objective, FiniteSum):
        return objective.hessian(points)
    if isinstance(objective, Quadratic):
        return np.broadcast_to(objective.hessian(dimension), (*points.shape, dimension))
    return hessians(objective.gradient, points)


@lru_cache(maxsize=16)
def _program(expression: Expression, names: tuple[str, ...]) -> Program:
    return Program([expression], names, second_order=True)


def sharpness(objective: Objective, points: Array) -> Array:
    """The largest curvature at each point, in size. It is NaN where there is none."""
    largest = largest_curvature(objective.gradient, points)
    return np.where(objective.is_defined(points), largest, np.nan)


def is_quadratic(objective: Objective) -> bool:
    if isinstance(objective, TypedObjective):
        return degree(objective.expression) in (0, 1, 2)
    return isinstance(objective, Quadratic | SquaredLoss | RankDeficient)


def has_kink(objective: Objective, placement: Placement) -> bool:
    """Whether the gradient is seen to jump, in a function that is made of pieces."""
    in_pieces = isinstance(objective, TypedObjective) and not is_smooth(objective.expression)
    if not (in_pieces or isinstance(objective, Leaky)):
        return False
    return has_jump(objective.gradient, placement.samples)


def kinks_between(objective: Objective, tails: Array, heads: Array) -> tuple[Array, Array]:
    """A kink on each segment, and the gradients on its two sides. NaN where there is none."""
    ends = np.stack([tails, heads])
    slopes = objective.gradient(ends)
    for _ in range(30):
        halve_segments(objective.gradient, ends, slopes)
    found = norm(slopes[1] - slopes[0]) > 1e-3 * norm(slopes).max(axis=0)
    return np.where(found[:, None], ends.mean(axis=0), np.nan), slopes
