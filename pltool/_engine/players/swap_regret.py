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
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Array
from pltool._engine.errors import FieldError
from pltool._engine.parameters import component, parameter
from pltool._engine.players.protocol import Arena, LambdaPlayer, LambdaState, Offer, payoffs
from pltool._engine.players.stationary import stationary
from pltool._engine.theory.guarantee import step_for_drift

_ADAPTIVE_FLOOR = 30.0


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
        excludes=("step",),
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
        excludes=("drift",),
    )

    def __post_init__(self) -> None:
        if self.step is not None and self.drift is not None:
            raise FieldError("drift", "step and drift both set λ's step. Leave one of them out.")

    def constant_step(self, arena: Arena) -> float | None:
        if self.drift is None:
            return self.step
        spread = arena.problem.spread
        return step_for_drift(self.drift, spread.seen, spread.payoff)

    def begin(self, arena: Arena) -> "SwapState":
        return SwapState.uniform(arena.problem.count, self.constant_step(arena))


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

    def offer(self) -> Offer:
        return Offer(self.weights, matrix=np.exp(self.log_matrix))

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
            # The floor lets an entry that was long out of favour come back in a few rounds.
            log_matrix = np.maximum(log_matrix, -_ADAPTIVE_FLOOR)
        log_matrix -= np.logaddexp.reduce(log_matrix, axis=-2, keepdims=True)
        return SwapState(log_matrix, self.step, squares)
