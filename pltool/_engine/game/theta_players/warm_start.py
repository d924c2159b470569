"""The warm-started θ-player: the tracker, on f_t = L(·, λ_t).

From θ_{t−1} it takes at most τ_t = ⌈κ ln(1 + 2C_t/ε)⌉ projected steps of size 1/β, where
C_t = ½ W ‖λ_t − λ_{t−1}‖₁ bounds how much λ's move changed the loss.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaMove
from pltool._engine.theory.budget import CallBound
from pltool._engine.tracking.pseudocode import tracker_code
from pltool._engine.tracking.stopping import STOPPING_RULES, Stop, stop_parameter
from pltool._engine.tracking.tracker import Loss, track


def warm_start(setup: GameSetup, stop: Stop) -> Respond:
    problem, revealed = setup.problem, list[Lagrangian]()
    # λ_t depends on θ_{t−1}, so the tracker is handed each loss only as its round begins.
    losses = _losses(setup, iter(revealed.pop, None))
    moves = track(losses, problem.domain, problem.start, setup.epsilon, STOPPING_RULES[stop])

    def respond(point: Array, lagrangian: Lagrangian) -> ThetaMove:
        revealed.append(lagrangian)
        move = next(moves)
        return ThetaMove(move.path, move.budget, move.gap_bound)

    return respond


def _losses(setup: GameSetup, lagrangians: Iterable[Lagrangian]) -> Iterator[Loss]:
    last = None
    for lagrangian in lagrangians:
        weights = lagrangian.lambda_move.simplex
        moved = 0.0 if last is None else sum(np.abs(weights - last).tolist())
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


@component
class WarmStart(ThetaPlayer):
    title: ClassVar[str] = "Warm start"
    certifies: ClassVar[bool] = True
    kind: Literal["warm_start"] = "warm_start"
    stop: Stop = stop_parameter()

    def begin(self, setup: GameSetup) -> Respond:
        return warm_start(setup, self.stop)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        problem, constants = setup.problem, setup.constants(history.weights[0])
        has_one_kappa = problem.uniform_constants is not None and constants.mu.value > 0
        kappa = constants.kappa if has_one_kappa else None
        drifts = history.weight_changes * (problem.spread.seen / 2)
        return tracker_code("L", self.stop, setup.epsilon, history.budgets, drifts, kappa, {})

    def check(self, setup: GameSetup, rival: LambdaPlayer) -> None:
        self._require_bounded(setup)
        if rival.penalizes:
            raise FieldError(
                "theta_player",
                f"warm_start needs the Lagrangian's μ and β, and {rival.kind} adds a penalty that "
                "changes them. Choose quasi_newton, backtracking or gradient_step.",
            )
        if setup.order == "simultaneous":
            raise FieldError(
                "order",
                "warm_start promises to end each round within ε for that round's λ, so it must "
                "see λ first. Choose alternating, or another θ-player.",
            )

    def call_bound(self, setup: GameSetup, weights: Array, drift: float) -> CallBound:
        if setup.problem.uniform_constants is None:
            kappas = np.array([setup.constants(row).kappa for row in weights])
        else:
            kappas = np.full(len(weights), setup.constants(weights[0]).kappa)
        first_gap = first_gap_bound(setup, setup.problem.start, weights[0])
        return CallBound(kappas, first_gap, np.full(len(kappas), drift), setup.epsilon)
