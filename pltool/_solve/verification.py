"""Checks on a point that meets the KKT conditions, since tolerances and derivatives can mislead."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.domains.limits import Limits
from pltool._engine.game.protocol import LambdaMove
from pltool._engine.solution.kkt import Kkt
from pltool._engine.solution.shrinking import ROUNDING
from pltool._solve.callables import Callables

_REACHES = 10.0 ** -np.arange(2, 31, 2)
_VALUE_ROUNDING = 4e-15
_CHORD = 1e-5
_LP_INFEASIBLE = 2


def narrowly_infeasible(kkt: Kkt, limits: Limits) -> bool:
    """Whether no move mends the violations, small as they are, of the linearized constraints."""
    point, values, units = kkt.point, kkt.values[1:], kkt.units[1:]
    excess = (values - 0.01 * np.abs(values)) / units - ROUNDING
    if not (worst := excess.max(initial=0)) > 0:
        return False
    # Moves are measured in the worst violation, which the solver's own tolerance would swallow.
    widths, near = 1 + np.abs(point), np.flatnonzero(excess > -1e6 * worst)
    normals = sparse.csr_array(kkt.problem.functions.linearized(point)[1])[near + 1]
    normals = sparse.diags_array(1 / units[near]) @ normals @ sparse.diags_array(widths)
    if not np.isfinite(normals.data).all():
        return False
    room = (np.array([limits.lower, limits.upper]) - point) / (widths * worst)
    found = linprog(0 * point, normals, -excess[near] / worst, bounds=room.T)
    return bool(found.status == _LP_INFEASIBLE)


def lower_point(
    kkt: Kkt, lambda_move: LambdaMove, tolerance: float, functions: Callables
) -> Array | None:
    """A point nearby at which θ's loss is lower than the derivatives said that it could be.

    They mislead where they are wrong, or were taken by differences at the wrong scale.
    """
    problem, here = kkt.problem, float(lambda_move.loss(kkt.values))
    margin = tolerance * kkt.objective_size + _VALUE_ROUNDING * abs(here)
    # A difference of exactly 0 may be the tread of a staircase, such as rounding makes.
    level = np.zeros(len(kkt.point), bool)
    if functions.objective.by_differences:
        level = functions.objective.slopes(kkt.point, rough=False).jacobian[0] == 0
    for direction in _directions(kkt, np.flatnonzero(level | _slopes_look_wrong(kkt))):
        for reach in _REACHES:
            trial = problem.domain.project(kkt.point + reach * direction)
            change = lambda_move.loss(problem.functions.values(trial)) - here
            if change < -margin:
                return trial
            if change <= margin:  # shorter moves would change it less still
                break
    return None


def _directions(kkt: Kkt, axes: Integers) -> Iterator[Array]:
    widths, slope = 1 + np.abs(kkt.point), kkt.free_gradient
    if steepest := np.abs(slope * widths).max():
        yield -slope * widths**2 / steepest
    for axis in axes:
        along = widths[axis] * np.eye(1, len(widths), axis)[0]
        yield from (along, -along)


def _slopes_look_wrong(kkt: Kkt) -> bool:
    """Whether the values on a short chord from the point disagree with the Jacobian there."""
    point, functions, project = kkt.point, kkt.problem.functions, kkt.problem.domain.project
    nudge = _CHORD * (1 + np.abs(point)) * np.random.default_rng(0).uniform(0.5, 1, len(point))
    far = project(np.where(project(point + nudge) == point + nudge, point + nudge, point - nudge))
    chord, jacobian = far - point, functions.linearized(point)[1]
    half, whole = (functions.values(at) - kkt.values for at in (project(point + chord / 2), far))
    # The parabola through the three values has this slope at the point.
    misses = np.abs(4 * half - whole - jacobian @ chord)
    slack = 1e-4 * (abs(jacobian) @ np.abs(chord)) + 0.01 * np.abs(whole - 2 * half)
    slack += _VALUE_ROUNDING * (np.abs(kkt.values) + kkt.units)
    return not np.all((misses <= slack)[np.r_[True, kkt.multipliers > 0]])
