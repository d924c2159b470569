"""A search along a projected ray for a step that meets the weak Wolfe conditions."""

import math
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, all_true, norm
from pltool._engine.domains import Domain
from pltool._engine.game.protocol import Lagrangian

_MOST_TRIALS = 40
_ROUNDING = 1e-14


class Probe(NamedTuple):
    point: Array
    value: float
    slope: Array
    jacobian: Array
    weights: Array
    """Of the Jacobian's rows in the slope."""


def probe(loss: Lagrangian, point: Array) -> Probe:
    loss.oracle.count()
    values, jacobian = loss.functions.linearized(point)
    weights = loss.lambda_move.effective_weights(values)
    slope = weights @ jacobian
    if not all_true(np.isfinite(slope)) and isinstance(jacobian, np.ndarray):
        # A root has a value at 0, though its slope there is infinite.
        steep = 1e3 * np.abs(jacobian[np.isfinite(jacobian)]).max(initial=1)
        jacobian = jacobian.clip(-steep, steep)
        slope = weights @ jacobian
    return Probe(point, float(loss.lambda_move.loss(values)), slope, jacobian, weights)


def wolfe_step(loss: Lagrangian, domain: Domain, here: Probe, direction: Array) -> Probe | None:
    """A lower point, at most half of 1 + ‖θ‖ away, or None if there is none to be found."""
    length = 1 + float(norm(here.point))
    longest = length / 2 / float(norm(direction))
    size, short, long = min(1.0, longest), 0.0, math.inf
    best = None
    for _ in range(_MOST_TRIALS):
        trial = domain.project(here.point + size * direction)
        move = trial - here.point
        promised = float(here.slope.dot(move))
        if all_true(np.abs(move) <= 4e-16 * (1e-2 + np.abs(trial))):
            break
        if not promised < 0:
            long, size = size, (short + size) / 2 if short else size / 10
            continue
        there = probe(loss, trial)
        change, final = there.value - here.value, float(there.slope.dot(move))
        # Where the values are lost in rounding, the slopes still tell a good step.
        level = abs(change) <= _ROUNDING * abs(here.value) and abs(final) <= -0.5 * promised
        if math.isfinite(change + final) and (change <= 1e-4 * promised or level):
            if final >= 0.9 * promised or size >= longest or (best and there.value >= best.value):
                return there
            best, short = there, size
            size = min(4 * size, longest) if long == math.inf else (short + long) / 2
        else:
            long = size
            # The least of the parabola through what is known, kept well inside the bracket.
            share = promised / (2 * (promised - change)) if change > 0 and not short else 0.5
            size = short + (long - short) * min(max(share, 0.1), 0.5)
    return best
