"""Runs of the tracker on a drifting function: the real one, and two for comparison."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constants
from pltool._engine.core.oracle import Oracle
from pltool._engine.core.progress import Progress
from pltool._engine.core.records import InnerPaths
from pltool._engine.methods.projected_descent import certificate, descend
from pltool._engine.theory.budget import steps_to_reach
from pltool._engine.tracking.drifts.moving import MovingFunction
from pltool._engine.tracking.tracker import Tracker

_MAX_COLD_STEPS = 30_000_000


@dataclass(frozen=True)
class TrackingHistory:
    points: Array
    paths: Array
    budgets: Array
    calls: Integers


@dataclass(frozen=True)
class TrackingProblem:
    moving: MovingFunction
    minima: Array
    """Each round's least value. The tracker sees only the first, through M."""
    start: Array
    constants: Constants
    drift: float
    epsilon: float

    @property
    def first_gap(self) -> float:
        return float(self.moving.value(self.start, 0) - self.minima[0])

    def track(self, tracker: Tracker, progress: Progress) -> TrackingHistory:
        rounds = len(self.minima)
        mu, beta = self.constants.mu.value, self.constants.beta.value
        points, paths = np.empty((rounds, len(self.start))), InnerPaths(rounds, len(self.start))
        budgets, calls = np.empty(rounds), np.zeros(rounds, dtype=int)
        oracle = Oracle(lambda: progress(t / rounds))
        point, opening_gap = self.start, self.first_gap
        for t in range(rounds):
            before = oracle.calls
            gradient = oracle.counting(partial(self.moving.gradient, t=t))
            answer = tracker.answer(gradient, point, mu, beta, opening_gap)
            points[t] = point = answer.path[-1]
            paths.add(answer.path)
            budgets[t], calls[t] = answer.budget, oracle.calls - before
            opening_gap = self.epsilon + 2 * self.drift
        return TrackingHistory(points, paths.array(), budgets, calls)

    def needed_calls(self, budgets: Array, progress: Progress) -> Integers:
        """A run that sees the true gap, and stops each round as soon as that is at most ε."""
        calls = np.zeros(len(budgets), dtype=int)
        oracle = Oracle(lambda: progress(t / len(budgets)))
        point, size = self.start, 1 / self.constants.beta.value
        for t, budget in enumerate(budgets):
            gradient = oracle.counting(partial(self.moving.gradient, t=t))
            steps = descend(gradient, self.moving.domain, point, size)
            good_enough = self.minima[t] + self.epsilon
            while calls[t] < budget and self.moving.value(point, t) > good_enough:
                point = next(steps).landing
                calls[t] += 1
        return calls

    def cold_start_calls(self, tracker: Tracker, progress: Progress) -> Integers | None:
        """A run that begins every round from the first point; None if it is too long to count."""
        rounds = np.arange(len(self.minima))
        gaps = np.nan_to_num(self.moving.value(self.start, rounds) - self.minima, posinf=0)
        calls = np.array([steps_to_reach(self.constants.kappa, gap, self.epsilon) for gap in gaps])
        if tracker.stop == "budget":
            return calls
        mu, beta = self.constants.mu.value, self.constants.beta.value
        starts = np.tile(self.start, (len(rounds), 1))
        steps = descend(
            partial(self.moving.gradient, t=rounds), self.moving.domain, starts, 1 / beta
        )
        taken = 0
        while taken < calls.max():
            if (
                taken * (len(rounds) + 300) > _MAX_COLD_STEPS
            ):  # a step's overhead is 300 rows' worth
                return None
            progress(taken / calls.max())
            taken += 1
            certified = certificate(next(steps), mu, beta) <= self.epsilon
            calls = np.where(certified, np.minimum(calls, taken), calls)
        return calls
