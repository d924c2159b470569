"""The gradient calls of two other runs, to set beside the tracker's."""

from collections.abc import Iterator

import numpy as np

from pltool._engine.core.arrays import Integers
from pltool._engine.core.progress import Progress
from pltool._engine.methods.projected_descent import Step, certificate, descend
from pltool._engine.theory.budget import steps_to_reach
from pltool._engine.tracking.run import TrackingProblem
from pltool._engine.tracking.tracker import Loss, TrackerMove

_MOST_COLD_ROWS = 30_000_000
_OVERHEAD_IN_ROWS = 300


def needed_calls(problem: TrackingProblem, progress: Progress) -> Integers:
    """Of a run that sees the true gap, and stops each round as soon as that is at most ε."""
    return np.diff([calls for _, calls in problem.moves(_at_true_gap, progress)], prepend=0)


def _at_true_gap(
    move: TrackerMove, steps: Iterator[Step], loss: Loss, epsilon: float
) -> TrackerMove:
    point, gap = move.path[0], loss.gap_bound
    while gap(point) > epsilon and (step := next(steps, None)):
        point = step.landing
    return TrackerMove([point])


def cold_start_calls(problem: TrackingProblem, progress: Progress) -> Integers | None:
    """Of a run that begins every round from the first point; None if it is too long to count.

    Its rounds do not depend on each other, so they descend as one batch.
    """
    settings, functions, constants = problem.settings, problem.functions, problem.settings.constants
    rounds, epsilon = np.arange(settings.rounds), settings.epsilon
    gaps = np.nan_to_num(functions.value(settings.start, rounds) - problem.minima, posinf=0)
    kappa = constants.kappa
    calls = np.array([steps_to_reach(kappa, gap, epsilon) for gap in gaps.tolist()])
    if settings.stop == "budget":
        return calls
    mu, beta = constants.mu.value, constants.beta.value
    starts = np.tile(settings.start, (len(rounds), 1))
    steps = descend(functions.gradient_of(rounds), functions.domain.project, starts, 1 / beta)
    taken = 0
    while taken < calls.max():
        if taken * (len(rounds) + _OVERHEAD_IN_ROWS) > _MOST_COLD_ROWS:
            return None
        progress(taken / calls.max())
        taken += 1
        certified = certificate(next(steps), mu, beta) <= epsilon
        calls = np.where(certified, np.minimum(calls, taken), calls)
    return calls
