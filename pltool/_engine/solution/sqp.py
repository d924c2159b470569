"""Sequential quadratic programming, which shares nothing with the game's players.

Each step minimizes a quadratic model of the Lagrangian under the linearized constraints, and is
shortened until it lowers g_0 + Σ μ_i max(0, g_i).
Source: Nocedal and Wright, "Numerical Optimization", chapter 18.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, all_true, norm
from pltool._engine.domains import Domain
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.problems import Problem

_MOST_TRIALS = 25
_MOST_RESTORING_STEPS = 8
_TINY_STEP = 1e-6
_ELASTICITY = 1e-3


class Iterate(NamedTuple):
    point: Array
    values: Array
    multipliers: Array
    """Of the model at this point."""
    step: Array
    """To the model's minimum."""


def sqp_iterates(problem: Problem, start: Array, polishing_steps: int = 0) -> Iterator[Iterate]:
    """On the functions that θ sees. It ends when no step improves on the last point.

    Near a solution a step's gain is lost in rounding. `polishing_steps` such are taken on trust.
    """
    functions, domain = problem.functions, problem.domain
    point = domain.project(start)
    values, jacobian = functions.linearized(point)
    hessian: Array | None = None
    penalties: Array = np.zeros(problem.count - 1)
    fresh = True
    while np.isfinite(values).all() and not np.isnan(jacobian).any():
        jacobian = _finite(jacobian)
        if hessian is None:
            curvature = (norm(jacobian[0]) or 1) / (1 + norm(point))
            hessian, fresh = curvature * np.eye(len(point)), True
        model = _model_step(problem, point, values, jacobian, hessian)
        found = None
        if model is not None:
            step, multipliers, consistent = model
            yield Iterate(point, values, multipliers, step)
            # Powell's rule: above the multipliers, and slow to fall.
            penalties = np.maximum(1.1 * multipliers, (penalties + multipliers) / 2)
            penalties = penalties if consistent else multipliers
            if all_true(np.abs(step) <= 1e-15 * (1e-3 + np.abs(point))):
                return
            found = _line_search(problem, point, values, jacobian, step, penalties)
            tiny = consistent and all_true(np.abs(step) <= _TINY_STEP * (1 + np.abs(point)))
            if found is None and tiny and polishing_steps:
                found, polishing_steps = _moved(domain, point, step), polishing_steps - 1
        if found is None:
            if fresh:
                return
            hessian = None
            continue
        values, new_jacobian = functions.linearized(found)
        change = np.concatenate([[1], multipliers]) @ (_finite(new_jacobian) - jacobian)
        hessian = _updated(hessian, found - point, change)
        point, jacobian, fresh = found, new_jacobian, False


def _finite(jacobian: Array) -> Array:
    """A root has a value at 0, though its slope there is infinite."""
    if np.isfinite(jacobian).all():
        return jacobian
    steep = 1e3 * np.abs(jacobian[np.isfinite(jacobian)]).max(initial=1)
    return jacobian.clip(-steep, steep)


def _model_step(
    problem: Problem, point: Array, values: Array, jacobian: Array, hessian: Array
) -> tuple[Array, Array, bool] | None:
    """The model's step and multipliers, and whether it could meet the linearized constraints."""
    try:
        whiten = np.linalg.inv(np.linalg.cholesky(hessian))
    except np.linalg.LinAlgError:
        return None
    walls, wall_slopes = problem.domain.linearized(point)
    levels, normals = np.concatenate([values[1:], walls]), np.vstack([jacobian[1:], wall_slopes])
    # In the coordinates z = Lᵀd + L⁻¹∇g_0, where the Hessian is LLᵀ, the model is ½‖z‖².
    shift, tilted = whiten @ jacobian[0], normals @ whiten.T
    limits, count = tilted @ shift - levels, problem.count - 1
    found = nearest_point(tilted, limits)
    reach = 1e3 * (1 + norm(point))
    consistent = found is not None and bool(norm((found[0] - shift) @ whiten) < reach)
    if not consistent:  # let each constraint stretch, at a high price
        stretch = _ELASTICITY * np.maximum(
            norm(tilted), np.abs(levels) / reach * norm(whiten).max()
        )
        found = nearest_point(np.c_[tilted, -np.diag(stretch)[:, :count]], limits)
    if found is None:
        return None
    step, multipliers = (found[0][: len(point)] - shift) @ whiten, found[1]
    if consistent and (active := multipliers > 0).any():  # undo the rounding in that difference
        step -= np.linalg.lstsq(normals[active], (levels + normals @ step)[active])[0]
    return (step, multipliers[:count], consistent) if np.isfinite(step).all() else None


def _line_search(
    problem: Problem, point: Array, values: Array, jacobian: Array, step: Array, penalties: Array
) -> Array | None:
    def merit(at: Array) -> float:
        return float(at[0] + penalties @ np.maximum(at[1:], 0))

    here, predicted = merit(values), values + jacobian @ step
    promised = merit(predicted) - here
    rounding = 1e-15 * (
        abs(here) + (np.concatenate([[1], penalties]) @ np.abs(jacobian)) @ np.abs(point)
    )
    if not promised < -rounding:
        return None
    size = min(1.0, 3 * (1 + float(norm(point))) / float(norm(step)))
    for _ in range(_MOST_TRIALS):
        trial = _moved(problem.domain, point, size * step)
        found = problem.functions.proxy_values(trial)
        change = merit(found) - here
        if np.isfinite(found).all() and change <= 1e-4 * size * promised:
            return trial
        if size == 1 and np.isfinite(found).all():
            # A good step along a curved constraint leaves it, so try moving back onto it.
            held = np.flatnonzero((penalties > 0) & (found[1:] > 0)) + 1
            back = np.linalg.lstsq(jacobian[held], found[held])[0] if len(held) else 0 * step
            if 0 < norm(back) < norm(step):
                trial = problem.domain.project(trial - back)
                if -np.inf < merit(problem.functions.proxy_values(trial)) - here <= 1e-4 * promised:
                    return trial
        least = size * promised / (2 * (size * promised - change)) if change > 0 else 0.5
        size *= min(max(least, 0.1), 0.5)
        if size * promised > -rounding:
            break
    return None


def _moved(domain: Domain, point: Array, step: Array) -> Array:
    """A step to a wall ends exactly on it, though rounding would leave it just short."""
    further = point + (1 + 1e-12) * step
    stopped = domain.project(further)
    return domain.project(np.where(stopped == further, point + step, stopped))


def restored(problem: Problem, point: Array) -> Array:
    """After Newton's steps towards the constraints, each as short as will meet their tangents."""
    for _ in range(_MOST_RESTORING_STEPS):
        values, jacobian = problem.functions.linearized(point)
        walls, wall_slopes = problem.domain.linearized(point)
        normals, widths = np.vstack([jacobian[1:], wall_slopes]), 1 + np.abs(point)
        if not (np.isfinite(values).all() and np.isfinite(normals).all()):
            break
        found = nearest_point(normals * widths, -np.r_[values[1:], walls])
        if found is None or not 1e-15 < norm(found[0]) < 1:
            break
        point = problem.domain.project(point + widths * found[0])
    return point


def _updated(hessian: Array, move: Array, change: Array) -> Array:
    """BFGS, with Powell's damping to keep it positive definite."""
    pushed = hessian @ move
    expected, bend = move @ pushed, move @ change
    if not (expected > 0 and np.isfinite(bend)):
        return hessian
    if bend < 0.2 * expected:
        share = 0.8 * expected / (expected - bend)
        change, bend = share * change + (1 - share) * pushed, 0.2 * expected
    return hessian + np.outer(change, change / bend) - np.outer(pushed, pushed / expected)
