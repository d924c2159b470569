"""The one loop that owns the order of play."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.arrays import Array, Integers
from pltool._engine.oracle import Oracle
from pltool._engine.paths import InnerPaths
from pltool._engine.players.protocol import Arena, Lagrangian, LambdaPlayer, ThetaPlayer
from pltool._engine.progress import Progress, silent

Ending = Literal["completed", "diverged", "undefined"]

_FAR = 1e30


@dataclass(frozen=True)
class Play:
    """Row t of each array is what was played in round t. A run that failed has fewer rows."""

    points: Array
    weights: Array
    """λ on the simplex."""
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


def play(
    arena: Arena,
    theta_player: ThetaPlayer,
    lambda_player: LambdaPlayer,
    progress: Progress = silent,
) -> Play:
    problem = arena.problem
    respond, state = theta_player.begin(arena), lambda_player.begin(arena)
    oracle = Oracle(lambda: progress(t / arena.rounds))
    paths = InnerPaths(arena.rounds, problem.dimension)
    points, offers, values, ledger = [], [], [], []
    point = problem.start
    ending: Ending = "completed"
    for t in range(arena.rounds):
        progress(t / arena.rounds)
        offer = state.offer()
        answer = respond(point, Lagrangian(problem.functions, offer, oracle))
        point = answer.path[-1]
        found = problem.functions.values(point)
        if not (np.abs(found).max() < _FAR and np.abs(point).max() < _FAR):
            point = next((at for at in answer.path[::-1] if np.isfinite(at).all()), answer.path[0])
            huge = np.abs(point).max() > 1e10 or np.isfinite(found).all()
            ending = "diverged" if huge else "undefined"
            break
        state = state.after(found[..., 1:])
        points.append(point)
        offers.append(offer)
        values.append(found)
        paths.add(answer.path)
        ledger.append((oracle.calls, answer.budget, answer.gap_bound))
    calls, budgets, gap_bounds = np.reshape(ledger, (-1, 3)).T
    matrices = [offer.matrix for offer in offers if offer.matrix is not None]
    return Play(
        points=np.reshape(points, (-1, problem.dimension)),
        weights=np.reshape([offer.simplex for offer in offers], (-1, problem.count)),
        values=np.reshape(values, (-1, problem.count)),
        matrices=np.array(matrices) if matrices else None,
        paths=paths.array(),
        calls=np.diff(calls, prepend=0).astype(int),
        budgets=budgets,
        gap_bounds=gap_bounds,
        ending=ending,
        last_tried=point,
    )
