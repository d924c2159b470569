"""The Hedge λ-player, or multiplicative weights.

    λ_i ← λ_i · exp(η Δ_i), and λ is divided by its sum

Guarantee: external regret only. Its swap regret need not vanish.
Source: Freund and Schapire, "A Decision-Theoretic Generalization of On-Line Learning and an
Application to Boosting".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.lambda_players.log_weights import floored, normalized
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState, payoffs
from pltool._engine.game.pseudocode import LambdaCode, next_multipliers, paying
from pltool._engine.game.steps import step_parameter


@dataclass(frozen=True)
class HedgeState(LambdaState):
    log_weights: Array
    step: float

    @classmethod
    def uniform(cls, count: int, step: float) -> "HedgeState":
        return cls(np.full(count, -np.log(count)), step)

    @property
    def weights(self) -> Array:
        return np.exp(self.log_weights)

    def move(self) -> LambdaMove:
        return LambdaMove(self.weights)

    def after(self, violations: Array) -> "HedgeState":
        return self.paid(payoffs(violations))

    def paid(self, payoff: Array) -> "HedgeState":
        return HedgeState(normalized(self.log_weights + self.step * payoff, axis=-1), self.step)


@dataclass(frozen=True)
class AdaptiveHedgeState(LambdaState):
    """A variant that needs no tuning: η = 1/√(Σ_t max_i λ_i Δ_i²)."""

    log_weights: Array
    squares: Array

    def move(self) -> LambdaMove:
        return LambdaMove(np.exp(self.log_weights))

    def after(self, violations: Array) -> "AdaptiveHedgeState":
        payoff = payoffs(violations)
        squares = self.squares + (np.exp(self.log_weights) * payoff**2).max(axis=-1, keepdims=True)
        log_weights = self.log_weights + payoff / np.sqrt(squares + 1e-300)
        return AdaptiveHedgeState(normalized(floored(log_weights, -1), -1), squares)


@component
class Hedge(LambdaPlayer):
    title: ClassVar[str] = "Hedge"
    kind: Literal["hedge"] = "hedge"
    step: float | None = step_parameter("A constant step. Left out, the step adapts.")

    def begin(self, setup: GameSetup) -> LambdaState:
        count = setup.problem.count
        if self.step is None:
            return AdaptiveHedgeState(np.full(count, -np.log(count)), np.zeros(1))
        return HedgeState.uniform(count, self.step)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        adapts = " The step shrinks as the payoffs add up." if self.step is None else ""
        update = Statement(
            "λᵢ ← λᵢ exp(ηΔᵢ), rescaled",
            f"Each weight grows with its payoff, and together they again add up to 1.{adapts}",
            {"η = {}": self.step, **next_multipliers(history)},
            "λ",
        )
        return LambdaCode(paying(history), [update])
