"""Evidence that a problem has no minimum."""

from functools import partial

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.parameters import MAX_DIMENSION
from pltool._engine.problems import Problem

_DISTANCES = np.geomspace(1e3, 1e30, 10)


def meets_constraints_far_out(problem: Problem, point: Array, values: Array) -> bool:
    """Feasibility up to rounding, which is large where the coordinates are."""
    rounding = 1e-12 * problem.functions.steepness(point, np.abs(point))
    return bool(np.all(values[1:] <= np.nan_to_num(rounding[1:], posinf=0)))


def falls_for_ever(problem: Problem, origin: Array) -> bool:
    """Whether the objective drops without levelling off along a feasible ray from a point."""
    if problem.bounded:
        return False
    values, slopes = problem.functions.linearized(origin)
    walls = np.nan_to_num(
        slopes[1:][(values > -1e-6 * problem.units(origin))[1:]], posinf=0, neginf=0
    )
    axes = np.eye(min(problem.dimension, MAX_DIMENSION), problem.dimension)
    along_walls = axes - axes @ np.linalg.pinv(walls) @ walls
    directions = np.vstack([axes, -axes, along_walls, -along_walls, origin, np.sign(origin)])
    directions = directions[norm(directions) > 0]
    directions /= norm(directions)[:, None]
    rays = problem.domain.project(origin + directions[:, None] * _DISTANCES[:, None])
    for ray, values in zip(rays, problem.functions.proxy_values(rays), strict=True):
        drops = -np.diff(values[:, 0])
        # A logarithm drops by equal amounts, and anything that has a floor by ever less.
        if (
            np.isfinite(values[:, 0]).all()
            and drops.min() > max(0.9 * drops[0], 0)
            and all(map(partial(meets_constraints_far_out, problem), ray, values))
        ):
            return True
    return False
