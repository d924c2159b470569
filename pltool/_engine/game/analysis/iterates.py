"""What a game's iterates show by themselves: its solutions, and how θ moves at the end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.game.loop import GameHistory
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import TOLERANCE, Kkt
from pltool._engine.solution.runaway import meets_constraints_far_out
from pltool._engine.solution.shrinking import ROUNDING, best_index
from pltool._engine.solution.solutions import Solutions

_ROUNDS_WATCHED = 10


@dataclass(frozen=True)
class Iterates:
    problem: Problem
    history: GameHistory

    @cached_property
    def solutions(self) -> Solutions:
        history = self.history
        return Solutions.of(history.points, history.values, history.weights[:, 0], self.units)

    @cached_property
    def units(self) -> Array:
        """The size of each function near the best round, which says what is small."""
        points, rough = self.history.points, self.problem.units(self.problem.start)
        return self.problem.units(points[best_index(self.history.values, np.minimum(rough, 1))])

    @cached_property
    def ran_away(self) -> bool:
        """Whether θ has gone very far downhill, meeting the constraints up to rounding."""
        point, values = self.history.points[-1], self.history.values[-1]
        if values[0] > -1e10 or (self.history.ending != "diverged" and np.abs(point).max() < 1e12):
            return False
        return meets_constraints_far_out(self.problem, point, values)

    @cached_property
    def multipliers(self) -> Array:
        """The effective λ_i/λ_0, averaged over the last tenth of the rounds if they oscillate."""
        weights = self.history.effective_weights
        recent = weights[-max(len(weights) // 10, 1) :].mean(axis=0)
        last, mean = (row[1:] / max(row[0], 1e-300) for row in (weights[-1], recent))
        return last if self._kkt(last).within(TOLERANCE) else mean

    def _kkt(self, multipliers: Array) -> Kkt:
        return Kkt(self.problem, self.history.points[-1], self.history.values[-1], multipliers)

    @cached_property
    def kkt(self) -> Kkt:
        """Of the last iterate."""
        return self._kkt(self.multipliers)

    @cached_property
    def violated(self) -> NDArray[np.bool_]:
        """For each of g_1, …, g_m, whether the last iterate breaks it by more than a trifle."""
        # Far from the start, a function's size there would excuse a large violation.
        sizes = np.minimum(self.units, self.problem.units(self.problem.start))
        return self.history.values[-1, 1:] > np.maximum(1e-4 * sizes, ROUNDING * self.kkt.units)[1:]

    @cached_property
    def active(self) -> NDArray[np.bool_]:
        """For each of g_1, …, g_m, whether the last iterate is on it, or held near it."""
        return self.kkt.active & ~self.violated

    @property
    def overshoots(self) -> bool:
        """Whether each of θ's last moves has turned back on the one before, and been no shorter."""
        moves = np.diff(self.history.points[-_ROUNDS_WATCHED:], axis=0)
        if len(moves) < 2 or norm(moves[-1]) < TOLERANCE:
            return False
        turning = np.all(dot(moves[1:], moves[:-1]) < 0)
        return bool(turning and norm(moves[-1]) >= 0.999 * norm(moves[(len(moves) - 1) % 2]))

    @cached_property
    def swing_widths(self) -> Array | None:
        """How far θ ranges in each quarter of the run, if it oscillates and does not settle."""
        points = self.history.points
        if len(points) < 4 * _ROUNDS_WATCHED:
            return None
        widths = np.array([norm(np.ptp(quarter, axis=0)) for quarter in np.array_split(points, 4)])
        half = points[len(points) // 2 :]
        turns = norm(np.diff(half, axis=0)).sum() > 2 * norm(np.ptp(half, axis=0))
        return widths if turns and widths[-1] >= max(0.98 * widths[-2], TOLERANCE) else None

    @property
    def swing_grows(self) -> bool:
        if (widths := self.swing_widths) is None:
            return False
        return bool(widths[-1] > 1.02 * widths[-2] and widths[-1] > 1.05 * widths[:-2].max())

    @cached_property
    def objective_size(self) -> float:
        """What the objective is small beside, when the optimum is near 0."""
        near = self.problem.slopes_near(self.solutions.best.points[0])
        return float(min(near[0], max(self.units[0], 1)))
