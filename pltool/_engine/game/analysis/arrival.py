"""How far each round is from the optimum, and when a game came near it to stay."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, padded
from pltool._engine.game.analysis.quantities import Analysis
from pltool._engine.problems import Problem
from pltool._engine.solution.solutions import Solution

RACE_ACCURACY = 1e-3


class Arrival(NamedTuple):
    calls: int
    round: int


def race_units(problem: Problem, optimum: Solution) -> Array:
    """1 for each function, unless its units are so large or small that 1 would mean nothing."""
    units = problem.units(optimum.points[0])
    return np.clip(1, 1e-2 * units, 10 * units)


def _errors(analysis: Analysis) -> Array:
    """|g_0 − p*|, g_1, …, g_m in each round, with NaN for no optimum and after a failure."""
    optimum = analysis.reference.optimum
    errors = padded(analysis.history.values, analysis.game.setup.rounds)
    errors[:, 0] = np.abs(errors[:, 0] - (optimum.objective if optimum else np.nan))
    return errors


def largest_errors(analysis: Analysis) -> Array:
    """The larger of the violation and the gap, which is left out if no optimum is known."""
    errors = _errors(analysis)
    played = np.arange(len(errors)) < analysis.rounds
    return np.where(played, np.fmax.reduce(errors, axis=1, initial=0), np.nan)


def _near(analysis: Analysis) -> NDArray[np.bool_]:
    """For each round, whether θ is within `RACE_ACCURACY` of feasible and optimal."""
    if (optimum := analysis.reference.optimum) is None or analysis.history.found_no_interior:
        return np.zeros(analysis.game.setup.rounds, bool)
    allowed = RACE_ACCURACY * race_units(analysis.problem, optimum)
    return np.all(_errors(analysis) <= allowed, axis=1)


def is_near_at_end(analysis: Analysis) -> bool:
    return bool(_near(analysis)[-1])


def arrival_of(analysis: Analysis) -> Arrival | None:
    """When θ came near, to stay there."""
    near = _near(analysis)
    first = int(np.flatnonzero(~near).max(initial=-1)) + 1
    # A swing passes through the optimum too, so the very last rounds alone prove nothing.
    if first >= len(near) - min(len(near) // 20, 10):
        return None
    return Arrival(int(analysis.history.calls[: first + 1].sum()), first + 1)
