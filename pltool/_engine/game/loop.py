"""Running a game: its rounds, their record, and the stop at a point that cannot be played."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.ending import HUGE, Status, decide_ending, is_overflow
from pltool._engine.core.oracle import Oracle
from pltool._engine.core.progress import Progress, silent
from pltool._engine.core.records import InnerPaths, Rows
from pltool._engine.game.orders import Round, alternating, looking_ahead, simultaneous
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, on_simplex
from pltool._engine.problems import Problem

MAX_MATRIX_ENTRIES = 20_000_000
_ORDERS = {"alternating": alternating, "simultaneous": simultaneous}


def most_rounds(count: int) -> int:
    """For a game with so many functions, since it keeps every round's matrix."""
    return MAX_MATRIX_ENTRIES // count**2


@dataclass(frozen=True)
class GameHistory:
    """Row t of each array is what was played in round t. A run that failed has fewer rows."""

    points: Array
    weights: Array
    """λ on the simplex."""
    effective_weights: Array
    """The weights in θ's gradient at θ_t, on the simplex. Only a penalty parts them from λ."""
    lambda_moves: LambdaMove
    """What θ was to minimize, with a row for each round."""
    first_weights: Array
    """Of λ's first move, even if that round failed."""
    values: Array
    """The true g_0, …, g_m."""
    matrices: Array | None
    barriers: Array | None
    """1/t under a barrier, or NaN if θ found no point inside it."""
    paths: Array
    calls: Integers
    budgets: Array
    gap_bounds: Array
    ending: Status
    last_tried: Array
    """The point at which a failed run stopped."""

    @property
    def found_no_interior(self) -> bool:
        """Whether θ, under a barrier, found no strictly feasible point to begin from."""
        return self.barriers is not None and bool(np.isnan(self.barriers[0]))

    @property
    def weight_changes(self) -> Array:
        """‖λ_t − λ_{t−1}‖₁, and 0 in the first round."""
        return np.r_[0, np.abs(np.diff(self.weights, axis=0)).sum(axis=1)]

    @property
    def shown_weights(self) -> Array:
        """λ or, under a plain penalty that has none, its effective weights."""
        return self.weights if self.weights[:, 1:].any() else self.effective_weights


def rounds(
    setup: GameSetup, theta_player: ThetaPlayer, lambda_player: LambdaPlayer, oracle: Oracle
) -> Iterator[Round]:
    order = looking_ahead if lambda_player.looks_ahead else _ORDERS[setup.order]
    respond, state = theta_player.begin(setup), lambda_player.begin(setup)
    return order(setup.problem.functions, setup.problem.start, respond, state, oracle)


def run_game(
    setup: GameSetup,
    theta_player: ThetaPlayer,
    lambda_player: LambdaPlayer,
    progress: Progress = silent,
    until: Callable[[Round], bool] | None = None,
) -> GameHistory:
    """Play the setup's rounds, or stop after the first that `until` accepts."""
    problem = setup.problem
    oracle = Oracle(lambda: progress(t / setup.rounds))
    paths = InnerPaths(setup.rounds, problem.dimension)
    count, proxied = problem.count, problem.proxied
    points, values, costs = Rows(problem.dimension), Rows(count), array("d")
    weights, matrices, penalties = Rows(count), Rows(count, count), Rows(count - 1)
    barriers = Rows()
    last_point, failed = problem.start, False
    game = rounds(setup, theta_player, lambda_player, oracle)
    for t in range(setup.rounds):
        progress(t / setup.rounds)
        point, lambda_move, found, theta_move = latest = next(game)
        if t == 0:
            first_weights = lambda_move.weights
        if failed := _cannot_go_on(problem, point, found, proxied):
            trail = [point, *theta_move.path[::-1], last_point]
            last_point = next(at for at in trail if np.isfinite(at).all())
            break
        points.add(last_point := point)
        values.add(found)
        weights.add(lambda_move.weights)
        if lambda_move.matrix is not None:
            matrices.add(lambda_move.matrix)
        if lambda_move.penalty is not None:
            penalties.add(lambda_move.penalty)
        if lambda_move.barrier is not None:
            barriers.add(lambda_move.barrier)
        paths.add(theta_move.path)
        costs.fromlist([oracle.calls, theta_move.budget, theta_move.gap_bound])
        if until and until(latest):
            break
    overflowed = failed and is_overflow(
        problem.functions.values, problem.start, last_point, problem.bounded
    )
    calls, budgets, gap_bounds = np.reshape(costs, (-1, 3)).T
    moves = LambdaMove(weights.array(), penalty=penalties.array() if penalties else None)
    return GameHistory(
        points=points.array(),
        weights=moves.simplex,
        effective_weights=on_simplex(moves.effective_weights(values.array())),
        lambda_moves=moves,
        first_weights=first_weights,
        values=values.array(),
        matrices=matrices.array() if matrices else None,
        barriers=barriers.array() if barriers else None,
        paths=paths.array(),
        calls=np.diff(calls, prepend=0).astype(int),
        budgets=budgets,
        gap_bounds=gap_bounds,
        ending=decide_ending(undefined=failed and not overflowed, overflowed=overflowed).status,
        last_tried=last_point,
    )


def _cannot_go_on(problem: Problem, point: Array, values: Array, proxied: bool) -> bool:
    if proxied and np.isnan(problem.functions.proxy_values(point)).any():
        return True
    if math.hypot(*values.tolist()) < HUGE and float(point.dot(point)) < HUGE**2:
        return False
    if not (np.isfinite(values).all() and np.abs(point).max() < HUGE):
        return True
    # Huge values mean nothing on a bounded domain, or if the start's were larger still.
    at_start = np.abs(problem.functions.values(problem.start)).max()
    return not (problem.bounded or np.abs(values).max() <= 2 * at_start)
