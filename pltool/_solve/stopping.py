"""When to stop the game: solved, at rest, stalled, in conflict, or at the callback's wish."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.game.orders import Round
from pltool._engine.game.protocol import LambdaMove, prepend
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import TOLERANCE, Kkt
from pltool._engine.solution.shrinking import allowances
from pltool._solve.callback import Callback

_ROUNDS_IN_CONFLICT = 30
_ROUNDS_STALLED = 15
_CRAWL = 1e-6


class StoppingRule:
    """Ends the game once it has converged, stopped moving, or found the constraints in conflict."""

    def __init__(self, problem: Problem, aim: float, callback: Callback) -> None:
        self._problem, self._aim, self._callback = problem, aim, callback
        self._rounds_in_conflict = self._rounds_stalled = 0
        self._last_progress = problem.start, np.inf
        self.latest: Round | None = None
        self.kkt = Kkt.at_start(problem)
        self.conflict = False

    def __call__(self, latest: Round) -> bool:
        point, lambda_move, values, theta_move = latest
        resting = self.latest is not None and theta_move is self.latest.theta_move
        self.latest, weights = latest, lambda_move.effective_weights(values)
        self.kkt = Kkt(self._problem, point, values, weights[1:])
        if self._callback.stops_at(point, values) or self._stalled(point):
            return True
        if (units := theta_move.units) is None:
            return self.kkt.blurred(max(self._aim, TOLERANCE))
        if np.all(values[1:] <= allowances(units)):
            return resting or self.kkt.finished(self._aim)
        unmeetable = self._cannot_be_met(lambda_move, values, point)
        self._rounds_in_conflict = self._rounds_in_conflict + 1 if unmeetable else 0
        # The constraints outweigh the objective beyond measure, and are still not met.
        outweighed = weights[1:] @ values[1:] > 1e6 * units[0] and unmeetable
        lasting = self._rounds_in_conflict >= (1 if resting else _ROUNDS_IN_CONFLICT)
        self.conflict = outweighed or lasting
        return resting or self.conflict

    def _stalled(self, point: Array) -> bool:
        """At a jump, or with wrong derivatives, θ can crawl for ever without coming to rest."""
        (before, violation), now = self._last_progress, self.kkt.violation
        moved = np.any(np.abs(point - before) > _CRAWL * np.abs(point))
        if moved or now < violation / 2 or self._rounds_in_conflict:
            self._last_progress, self._rounds_stalled = (point, now), 0
        else:
            self._rounds_stalled += 1
        return self._rounds_stalled >= _ROUNDS_STALLED

    def _cannot_be_met(self, lambda_move: LambdaMove, values: Array, point: Array) -> bool:
        """Whether a weighted sum of the constraints is above 0, and all but level there."""
        assert lambda_move.penalty is not None
        pushes = lambda_move.penalty * np.maximum(values[1:], 0)
        weights = prepend(0, pushes / pushes.max())
        slope = self._problem.functions.gradient(point, weights)
        reach = 1 + float(norm(point))
        step = 1e-7 * reach / (float(norm(slope)) or 1)
        free = float(norm(self._problem.domain.project(point - step * slope) - point)) / step
        # The weights are only as exact as the violations that they are made of.
        doubt = 1e-6 + 2e-15 * (weights @ self.kkt.units) / (weights @ values)
        cancelled = free < doubt * (weights @ self._problem.functions.steepness(point))
        return bool(cancelled or weights @ values > 10 * reach * free)
