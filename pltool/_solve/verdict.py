"""Whether a round's answer is a solution, judged from fresh evaluations at and round it."""

from collections.abc import Callable, Iterator
from enum import IntEnum

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.game.loop import Round
from pltool._engine.game.protocol import LambdaMove, SearchMove, prepend
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import Kkt
from pltool._engine.solution.shrinking import ROUNDING, allowances

_REACHES = 10.0 ** -np.arange(2, 31, 2)
_ROUNDS_IN_CONFLICT = 30


class Status(IntEnum):
    CONVERGED = 0
    UNFINISHED = 1
    INFEASIBLE = 2
    DIVERGED = 3
    UNDEFINED = 4


class Referee:
    """Ends the game once it has converged, come to rest, or found the constraints in conflict."""

    def __init__(self, problem: Problem, aim: float, watch: Callable[[Array, float], None]) -> None:
        self._problem, self._aim, self._watch = problem, aim, watch
        self._rounds_in_conflict = 0
        self.latest: Round | None = None
        self.kkt = Kkt(
            problem,
            problem.start,
            problem.functions.values(problem.start),
            np.zeros(problem.count - 1),
        )
        self.conflict = self.stopped = False

    def __call__(self, latest: Round) -> bool:
        point, offer, values, answer = latest
        resting = self.latest is not None and answer is self.latest[3]
        self.latest, effective_weights = latest, offer.effective_weights(values)
        self.kkt = Kkt(self._problem, point, values, effective_weights[1:])
        try:
            self._watch(point, float(values[0]))
        except StopIteration:
            self.stopped = True
            return True
        if not isinstance(answer, SearchMove) or (units := answer.units) is None:
            return False
        if np.all(values[1:] <= allowances(units)):
            return resting or self.kkt.within(self._aim)
        pressed = self._cannot_be_met(offer, values, point)
        self._rounds_in_conflict = (self._rounds_in_conflict + 1) * pressed
        # The constraints outweigh the objective beyond measure, and are still not met.
        outweighed = effective_weights[1:] @ values[1:] > 1e6 * units[0] and pressed
        lasting = self._rounds_in_conflict >= (1 if resting else _ROUNDS_IN_CONFLICT)
        self.conflict = outweighed or lasting
        return resting or self.conflict

    def _cannot_be_met(self, offer: LambdaMove, values: Array, point: Array) -> bool:
        """Whether a weighted sum of the constraints is above 0, and all but level there."""
        assert offer.penalty is not None
        pushes = offer.penalty * np.maximum(values[1:], 0)
        weights = prepend(0, pushes / pushes.max())
        slope = self._problem.functions.gradient(point, weights)
        reach = 1 + float(norm(point))
        step = 1e-7 * reach / (float(norm(slope)) or 1)
        free = float(norm(self._problem.domain.project(point - step * slope) - point)) / step
        # The weights are only as exact as the violations that they are made of.
        doubt = 1e-6 + 2e-15 * (weights @ self.kkt.units) / (weights @ values)
        cancelled = free < doubt * (weights @ self._problem.functions.steepness(point))
        return bool(cancelled or weights @ values > 10 * reach * free)


def lower_point(
    kkt: Kkt, offer: LambdaMove, tolerance: float, by_differences: bool
) -> Array | None:
    """A point nearby at which θ's loss is lower than the derivatives said that it could be.

    They mislead where they are wrong, or were taken by differences at the wrong scale.
    """
    problem, here = kkt.problem, float(offer.loss(kkt.values))
    margin = tolerance * kkt.objective_size + ROUNDING * abs(here)
    for direction in _directions(kkt, by_differences):
        for reach in _REACHES:
            trial = problem.domain.project(kkt.point + reach * direction)
            change = offer.loss(problem.functions.values(trial)) - here
            if change < -margin:
                return trial
            if change <= margin:  # shorter moves would change it less still
                break
    return None


def _directions(kkt: Kkt, along_axes: bool) -> Iterator[Array]:
    widths, slope = 1 + np.abs(kkt.point), kkt.free_gradient
    if steepest := np.abs(slope * widths).max():
        yield -slope * widths**2 / steepest
    for axis, width in enumerate(widths) if along_axes else ():
        along = width * np.eye(1, len(widths), axis)[0]
        yield from (along, -along)
