"""The warm-started θ-player: the tracker, on f_t = L(·, λ_t).

From θ_{t−1} it takes at most τ_t = ⌈κ ln(1 + 2C_t/ε)⌉ projected steps of size 1/β, where
C_t = ½ W ‖λ_t − λ_{t−1}‖₁ bounds how much λ's move changed the loss.
"""

import math
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.parameters import component
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaPlayer
from pltool._engine.tracking.tracker import Stop, ThetaMove, Tracker, stop_parameter


@component
class WarmStart(ThetaPlayer):
    title: ClassVar[str] = "Warm start"
    kind: Literal["warm_start"] = "warm_start"
    stop: Stop = stop_parameter()

    def begin(self, setup: GameSetup) -> Respond:
        return _Follower(setup, Tracker(setup.problem.domain, setup.epsilon, self.stop))


def first_gap_bound(setup: GameSetup, point: Array, simplex: Array) -> float:
    """M: the loss cannot fall below the weighted floors of its parts."""
    problem = setup.problem
    return float(dot(simplex, problem.functions.proxy_values(point) - problem.spread.floors))


class _Follower:
    def __init__(self, setup: GameSetup, tracker: Tracker) -> None:
        self._arena, self._tracker = setup, tracker
        self._last_weights: Array | None = None
        self._certified = False

    def __call__(self, point: Array, lagrangian: Lagrangian) -> ThetaMove:
        setup, weights = self._arena, lagrangian.offer.simplex
        drift = 0.0
        if self._last_weights is not None:
            drift = (
                setup.problem.spread.seen / 2 * float(np.abs(weights - self._last_weights).sum())
            )
        if self._certified:
            opening_gap = setup.epsilon + 2 * drift
        else:
            opening_gap = first_gap_bound(setup, point, weights)
        constants = setup.constants(weights)
        gradient = lagrangian.oracle.counting(lagrangian.functions.gradient_for(weights))
        answer = self._tracker.answer(
            gradient, point, constants.mu.value, constants.beta.value, opening_gap
        )
        self._last_weights, self._certified = weights, not math.isnan(answer.budget)
        return answer
