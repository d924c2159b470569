"""The one loop that owns the order of play. Round t records the pair (θ_t, λ_t).

alternating     θ_t answers λ_t, and λ_{t+1} answers θ_t
simultaneous    θ_{t+1} answers λ_t, and λ_{t+1} answers θ_t; θ_1 is the start
looking ahead   the same, but each answers the trial move that the other has just made
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.oracle import Oracle
from pltool._engine.core.progress import Progress, silent
from pltool._engine.core.records import InnerPaths, Rows
from pltool._engine.game.protocol import (
    GameSetup,
    Lagrangian,
    LambdaMove,
    LambdaPlayer,
    SearchMove,
    ThetaPlayer,
    on_simplex,
)
from pltool._engine.problems import Problem
from pltool._engine.tracking.tracker import ThetaMove

Ending = Literal["completed", "diverged", "undefined"]

MAX_MATRIX_ENTRIES = 20_000_000
_FAR = 1e30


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
    offers: LambdaMove
    """What θ was to minimize, with a row for each round."""
    values: Array
    """The true g_0, …, g_m."""
    matrices: Array | None
    paths: Array
    calls: Integers
    budgets: Array
    gap_bounds: Array
    ending: Ending
    last_tried: Array
    """The point at which a failed run stopped."""

    @property
    def exerted(self) -> Array:
        """λ or, under a plain penalty that has none, the weights that the penalty exerts."""
        return self.weights if self.weights[:, 1:].any() else self.effective_weights


Round = tuple[Array, LambdaMove, Array, ThetaMove]
"""θ_t, λ_t, the true values at θ_t, and the steps that θ took in the round."""


def rounds(
    setup: GameSetup, theta_player: ThetaPlayer, lambda_player: LambdaPlayer, oracle: Oracle
) -> Iterator[Round]:
    """Rounds without end."""
    functions, point = setup.problem.functions, setup.problem.start
    respond, state = theta_player.begin(setup), lambda_player.begin(setup)
    looks_ahead = lambda_player.looks_ahead
    alternating = setup.order == "alternating" and not looks_ahead
    while True:
        offer = state.offer()
        answer = respond(
            point, Lagrangian(functions, offer, oracle, point if looks_ahead else None)
        )
        played = answer.path[-1] if alternating else point
        found = functions.values(played)
        violations = found[..., 1:]
        if looks_ahead:
            ahead, reply = answer.path[-1], state.after(violations).offer()
            answer = respond(point, Lagrangian(functions, reply, oracle, ahead))
            violations = functions.values(ahead)[..., 1:]
        yield played, offer, found, answer
        point = answer.path[-1]
        if isinstance(answer, SearchMove):
            state = state.after_search(violations, answer.units)
        else:
            state = state.after(violations)


def _lost(problem: Problem, point: Array, values: Array) -> bool:
    """Huge values mean nothing on a bounded domain, or if the start's were larger still."""
    if not (np.isfinite(values).all() and np.abs(point).max() < _FAR):
        return True
    opening = np.abs(problem.functions.values(problem.start)).max()
    return not (problem.bounded or np.abs(values).max() <= 2 * opening)


def play(
    setup: GameSetup,
    theta_player: ThetaPlayer,
    lambda_player: LambdaPlayer,
    progress: Progress = silent,
    until: Callable[[Round], bool] | None = None,
) -> GameHistory:
    """Play the arena's rounds, or stop after the first that `until` accepts."""
    problem = setup.problem
    oracle = Oracle(lambda: progress(t / setup.rounds))
    paths = InnerPaths(setup.rounds, problem.dimension)
    count, proxied = problem.count, problem.proxied
    points, values, ledger = Rows(problem.dimension), Rows(count), Rows(3)
    offers, matrices, penalties = Rows(count), Rows(count, count), Rows(count - 1)
    point = problem.start
    ending: Ending = "completed"
    game = rounds(setup, theta_player, lambda_player, oracle)
    for t in range(setup.rounds):
        progress(t / setup.rounds)
        played, offer, found, answer = latest = next(game)
        size = float(found.dot(found)) + float(played.dot(played))
        blind = proxied and np.isnan(problem.functions.proxy_values(played)).any()
        if blind or (not size < _FAR**2 and _lost(problem, played, found)):
            trail = [played, *answer.path[::-1], point]
            point = next(at for at in trail if np.isfinite(at).all())
            huge = not problem.bounded and (np.abs(point).max() > 1e10 or found.max() > _FAR)
            ending = "diverged" if huge and point is not problem.start else "undefined"
            break
        points.add(point := played)
        values.add(found)
        offers.add(offer.weights)
        if offer.matrix is not None:
            matrices.add(offer.matrix)
        if offer.penalty is not None:
            penalties.add(offer.penalty)
        paths.add(answer.path)
        ledger.add((oracle.calls, answer.budget, answer.gap_bound))
        if until and until(latest):
            break
    calls, budgets, gap_bounds = ledger.array().T
    together = LambdaMove(offers.array(), penalty=penalties.array() if penalties else None)
    return GameHistory(
        points=points.array(),
        weights=together.simplex,
        effective_weights=on_simplex(together.effective_weights(values.array())),
        offers=together,
        values=values.array(),
        matrices=matrices.array() if matrices else None,
        paths=paths.array(),
        calls=np.diff(calls, prepend=0).astype(int),
        budgets=budgets,
        gap_bounds=gap_bounds,
        ending=ending,
        last_tried=point,
    )
