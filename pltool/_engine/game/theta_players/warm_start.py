"""The warm-started θ-player: the tracker, on f_t = L(·, λ_t).

From θ_{t−1} it takes at most τ_t = ⌈κ ln(1 + 2C_t/ε)⌉ projected steps of size 1/β, where
C_t = ½ W ‖λ_t − λ_{t−1}‖₁ bounds how much λ's move changed the loss.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.parameters import component
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaPlayer
from pltool._engine.tracking.stopping import STOPPING_RULES, Stop, stop_parameter
from pltool._engine.tracking.tracker import Loss, ThetaMove, track


@component
class WarmStart(ThetaPlayer):
    title: ClassVar[str] = "Warm start"
    kind: Literal["warm_start"] = "warm_start"
    stop: Stop = stop_parameter()

    def begin(self, setup: GameSetup) -> Respond:
        problem, revealed = setup.problem, list[Lagrangian]()
        # λ_t depends on θ_{t−1}, so the tracker is handed each loss only as its round begins.
        losses = _losses(setup, iter(revealed.pop, None))
        moves = track(
            losses, problem.domain, problem.start, setup.epsilon, STOPPING_RULES[self.stop]
        )

        def respond(point: Array, lagrangian: Lagrangian) -> ThetaMove:
            revealed.append(lagrangian)
            return next(moves)

        return respond


def _losses(setup: GameSetup, lagrangians: Iterable[Lagrangian]) -> Iterator[Loss]:
    last = None
    for lagrangian in lagrangians:
        weights = lagrangian.offer.simplex
        moved = 0.0 if last is None else float(np.abs(weights - last).sum())
        constants, last = setup.constants(weights), weights
        yield Loss(
            lagrangian.oracle.counting(lagrangian.functions.gradient_for(weights)),
            constants.mu.value,
            constants.beta.value,
            setup.problem.spread.seen / 2 * moved,
            partial(first_gap_bound, setup, simplex=weights),
        )


def first_gap_bound(setup: GameSetup, point: Array, simplex: Array) -> float:
    """M: the loss cannot fall below the weighted floors of its parts."""
    problem = setup.problem
    return float(dot(simplex, problem.functions.proxy_values(point) - problem.spread.floors))
