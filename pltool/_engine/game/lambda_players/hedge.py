"""The Hedge λ-player, or multiplicative weights.

    λ_i ← λ_i · exp(η Δ_i), and λ is divided by its sum

Given no step, it takes η = 1/√(Σ_t max_i λ_i Δ_i²).
Guarantee: external regret only. Its swap regret need not vanish.
Source: Freund and Schapire, "A Decision-Theoretic Generalization of On-Line Learning and an
Application to Boosting".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.game.lambda_players.swap_regret import ADAPTIVE_FLOOR
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaPlayer, LambdaState, payoffs
from pltool._engine.game.scale import step_parameter


@component
class Hedge(LambdaPlayer):
    title: ClassVar[str] = "Hedge"
    kind: Literal["hedge"] = "hedge"
    step: float | None = step_parameter("A constant step. Left out, the step adapts.")

    def begin(self, setup: GameSetup) -> "HedgeState":
        return HedgeState.uniform(setup.problem.count, self.step)


@dataclass(frozen=True)
class HedgeState(LambdaState):
    log_weights: Array
    step: float | None
    squares: Array

    @classmethod
    def uniform(cls, count: int, step: float | None) -> "HedgeState":
        return cls(np.full(count, -np.log(count)), step, np.zeros(1))

    @property
    def weights(self) -> Array:
        return np.exp(self.log_weights)

    def offer(self) -> LambdaMove:
        return LambdaMove(self.weights)

    def after(self, violations: Array) -> "HedgeState":
        return self.paid(payoffs(violations))

    def paid(self, payoff: Array) -> "HedgeState":
        squares = self.squares
        if self.step is None:
            squares = squares + (self.weights * payoff**2).max(axis=-1, keepdims=True)
            logs = self.log_weights + payoff / np.sqrt(squares + 1e-300)
            logs = np.maximum(logs - logs.max(axis=-1, keepdims=True), -ADAPTIVE_FLOOR)
        else:
            logs = self.log_weights + self.step * payoff
            logs -= logs.max(axis=-1, keepdims=True)
        logs -= np.logaddexp.reduce(logs, axis=-1, keepdims=True)
        return HedgeState(logs, self.step, squares)
