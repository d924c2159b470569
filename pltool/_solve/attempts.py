"""The two methods that `solve` tries, and the verdict on where each one ends."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.ending import HUGE, decide_ending
from pltool._engine.game import GameSetup
from pltool._engine.game.lambda_players.self_scaling import SelfScaling
from pltool._engine.game.loop import run_game
from pltool._engine.game.protocol import LambdaMove, prepend
from pltool._engine.game.theta_players.descent import nudged, symmetry_breaker
from pltool._engine.game.theta_players.quasi_newton import QuasiNewton
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import Kkt
from pltool._engine.solution.shrinking import allowances
from pltool._engine.solution.sqp import restored, sqp_iterates
from pltool._solve.callables import Callables
from pltool._solve.callback import Callback
from pltool._solve.options import Options
from pltool._solve.stopping import StoppingRule
from pltool._solve.verification import lower_point, narrowly_infeasible

_MOST_SQP_STEPS = 300
_POLISHING_STEPS = 5
_SHORT_STEP = 1e-4
_FAR = 1e12
_PROBING_PENALTY = 1e3


class Status(IntEnum):
    CONVERGED = 0
    UNFINISHED = 1
    INFEASIBLE = 2
    DIVERGED = 3
    UNDEFINED = 4
    BLURRED = 5
    """Unfinished, and rounding in the differences keeps any attempt from doing better."""


class Attempt(NamedTuple):
    status: Status
    kkt: Kkt
    """At its last point."""
    resume: Array
    """Where another attempt should begin."""
    points: Array
    values: Array


class _LeanProblem(Problem):
    def units(self, point: Array) -> Array:
        """From the Jacobian at the point alone, with no evaluation round it, if that will do."""
        changes = self.functions.steepness(point, 1 + np.abs(point))
        return changes if np.all((changes > 0) & (changes < np.inf)) else super().units(point)


@dataclass(frozen=True)
class Methods:
    """Each attempt measures the problem afresh, round its own start."""

    functions: Callables
    options: Options
    callback: Callback

    def sqp(self, start: Array, rounds: int) -> Attempt:
        """It can confirm a solution. Why there is none is left to the game."""
        functions, points, values = self.functions, [], []
        problem = _LeanProblem(functions, functions.limits, start)
        kkt = Kkt.at_start(problem)
        for kkt in islice(self._sqp_rounds(problem), rounds):
            points.append(kkt.point)
            values.append(kkt.values)
            if self.callback.stops_at(kkt.point, kkt.values):
                break
        functions.rough = False
        status, resume = Status.UNFINISHED, start
        if points and not _ran_away(kkt) and kkt.feasible_within(self.options.tolerance):
            penalty = _PROBING_PENALTY * kkt.units[0] / kkt.units[1:] ** 2
            lambda_move = LambdaMove(prepend(1, kkt.multipliers), penalty=penalty)
            status, resume = self._verdict(kkt, lambda_move)
        rows = np.reshape(points, (-1, len(start))), np.reshape(values, (-1, functions.count))
        return Attempt(status, kkt, resume, *rows)

    def _sqp_rounds(self, problem: Problem) -> Iterator[Kkt]:
        functions, kkt, measured = self.functions, None, None
        first = nudged(problem.domain, problem.start, symmetry_breaker(problem.start, seed=0))
        functions.rough = functions.by_differences
        for point, values, multipliers, step in islice(
            sqp_iterates(problem, first, _POLISHING_STEPS), _MOST_SQP_STEPS
        ):
            if measured and not measured.close_to(point, multipliers):
                measured = None
            kkt = Kkt(problem, point, values, multipliers, measured).without_needless_multipliers()
            yield kkt
            if _ran_away(kkt):
                return
            # Accurate slopes, and the evaluations round a point, are worth their cost near the end.
            if np.any(np.abs(step) > _SHORT_STEP * (1 + np.abs(point))):
                continue
            if functions.rough:
                functions.rough = False
                continue
            measured = measured or kkt
            if is_feasible(kkt) and kkt.finished(self.options.aim):
                return
        if kkt and not is_feasible(kkt):
            point = restored(problem, kkt.point)
            if is_feasible(mended := Kkt(problem, point, functions.values(point), kkt.multipliers)):
                yield mended

    def game(self, start: Array, rounds: int) -> Attempt:
        problem = Problem(self.functions, self.functions.limits, start)
        rule = StoppingRule(problem, self.options.aim, self.callback)
        players = QuasiNewton(steps=10, restart=False), SelfScaling()
        game = run_game(GameSetup(problem, rounds), *players, until=rule)
        kkt = rule.kkt.without_needless_multipliers()
        played = game.ending == "completed" and not rule.conflict
        stationary = played and kkt.finished(self.options.tolerance)
        if stationary and rule.latest:
            status, resume = self._verdict(kkt, rule.latest.lambda_move)
        else:
            ending = decide_ending(
                undefined=game.ending == "undefined",
                overflowed=game.ending == "diverged",
                infeasible=rule.conflict,
                blocked=played
                and not (kkt.defined and np.isfinite(self.functions.values(kkt.descent)).all()),
            ).status
            status = Status.UNFINISHED if ending == "completed" else Status[ending.upper()]
            resume = kkt.point
        return Attempt(status, kkt, resume, game.points, game.values)

    def _verdict(self, kkt: Kkt, lambda_move: LambdaMove) -> tuple[Status, Array]:
        tolerance = self.options.tolerance
        if not kkt.finished(tolerance):
            return Status.UNFINISHED, kkt.point
        if narrowly_infeasible(kkt, self.functions.limits):
            return Status.INFEASIBLE, kkt.point
        if (lower := lower_point(kkt, lambda_move, tolerance, self.functions)) is not None:
            return Status.UNFINISHED, lower
        return Status.CONVERGED if kkt.within(tolerance) else Status.BLURRED, kkt.point


def is_feasible(kkt: Kkt) -> bool:
    return bool(kkt.defined and np.all(kkt.values[1:] <= allowances(kkt.units)))


def _ran_away(kkt: Kkt) -> bool:
    return bool(norm(kkt.point) > _FAR * (1 + norm(kkt.problem.start)) or kkt.values[0] < -HUGE)
