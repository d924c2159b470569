"""The swap-regret λ-player.

M is n×n, starts uniform, and has columns that sum to 1. Each round:

    λ solves Mλ = λ
    M_ij ← M_ij · exp(η Δ_i λ_j), and each column is divided by its sum

Guarantee: with a constant η, the swap regret after T rounds is at most n ln n/(ηT) + ηω²/8.
Source: Algorithm 1 in Du, "Constrained Optimization of Nonconvex Problems and Its Applications in
Fairness in Machine Learning", after Cotter, Jiang and Sridharan, "Two-Player Games for Efficient
Non-Convex Constrained Optimization".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.game.lambda_players.stationary import stationary
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaPlayer, LambdaState, payoffs
from pltool._engine.theory.guarantee import step_for_drift

ADAPTIVE_FLOOR = 30.0
"""How far below the largest a logarithm may fall, so that it can come back in a few rounds."""


@component
class SwapRegret(LambdaPlayer):
    title: ClassVar[str] = "Swap regret"
    kind: Literal["swap_regret"] = "swap_regret"
    drift: float | None = parameter(
        None,
        "Drift cap Cₜ",
        "The most that λ may change L(·, λ) in one round. It sets λ's step.",
        above=0,
        most=1e12,
        slider=(0.05, 50),
        unset="none",
        excludes=("step", "objective_share"),
        first=True,
    )
    step: float | None = parameter(
        None,
        "Step η",
        "A constant step, in place of the drift cap. With neither, the step adapts.",
        above=0,
        most=1e12,
        slider=(0.001, 10),
        unset="none",
        excludes=("drift", "objective_share"),
    )
    objective_share: float | None = parameter(
        None,
        "Objective's first share",
        "The weight λ₀ in round 1, for the step that adapts. The constraints share the rest.",
        least=1e-6,
        most=1 - 1e-6,
        slider=(0.01, 0.99),
        linear=True,
        unset="an equal share",
        excludes=("drift", "step"),
    )

    def __post_init__(self) -> None:
        if self.step is not None and self.drift is not None:
            raise FieldError("drift", "step and drift both set λ's step. Leave one of them out.")
        if self.objective_share is not None and (self.step or self.drift):
            raise FieldError(
                "objective_share",
                "a constant step starts from a uniform M, which its bound assumes. "
                "Leave out objective_share, or else step and drift.",
            )

    def constant_step(self, setup: GameSetup) -> float | None:
        if self.drift is None:
            return self.step
        spread = setup.problem.spread
        return step_for_drift(self.drift, spread.seen, spread.payoff)

    def begin(self, setup: GameSetup) -> "SwapState":
        count, share = setup.problem.count, self.objective_share
        if share is None or count == 1:
            return SwapState.uniform(count, self.constant_step(setup))
        column = np.log([share, *[(1 - share) / (count - 1)] * (count - 1)])
        return SwapState(np.tile(column[:, None], count), None, np.zeros(count))


@dataclass(frozen=True)
class SwapState(LambdaState):
    log_matrix: Array
    step: float | None
    """None gives column j the step 1/√(Σ_t max_i (Δ_i λ_j)²)."""
    squares: Array

    @classmethod
    def uniform(cls, count: int, step: float | None) -> "SwapState":
        return cls(np.full((count, count), -np.log(count)), step, np.zeros(count))

    @cached_property
    def weights(self) -> Array:
        return stationary(self.log_matrix)

    def offer(self) -> LambdaMove:
        return LambdaMove(self.weights, matrix=np.exp(self.log_matrix))

    def after(self, violations: Array) -> "SwapState":
        return self.paid(payoffs(violations))

    def paid(self, payoff: Array) -> "SwapState":
        gains = payoff[..., :, None] * self.weights[..., None, :]
        squares = self.squares
        if self.step is None:
            squares = squares + (gains**2).max(axis=-2)
            log_matrix = self.log_matrix + gains / np.sqrt(squares + 1e-300)[..., None, :]
        else:
            log_matrix = self.log_matrix + self.step * gains
        log_matrix -= log_matrix.max(axis=-2, keepdims=True)
        if self.step is None:
            log_matrix = np.maximum(log_matrix, -ADAPTIVE_FLOOR)
        log_matrix -= np.logaddexp.reduce(log_matrix, axis=-2, keepdims=True)
        return SwapState(log_matrix, self.step, squares)
