"""The swap-regret λ-player.

M is n×n, starts uniform, and has columns that sum to 1. Each round:

    λ solves Mλ = λ
    M_ij ← M_ij · exp(η Δ_i λ_j), and each column is divided by its sum

Guarantee: with a constant η, the swap regret after T rounds is at most n ln n/(ηT) + ηω²/8.
Source: Algorithm 1 in Du, "Constrained Optimization of Nonconvex Problems and Its Applications in
Fairness in Machine Learning", after Cotter, Jiang and Sridharan, "Two-Player Games for Efficient
Non-Convex Constrained Optimization".
"""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement, following
from pltool._engine.game.lambda_players.log_weights import ADAPTIVE_FLOOR, floored, normalized
from pltool._engine.game.lambda_players.stationary import stationary
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState, payoffs
from pltool._engine.game.pseudocode import LambdaCode, paying
from pltool._engine.theory.equilibrium import adaptive_swap_bound
from pltool._engine.theory.guarantee import drift_cap, step_for_drift
from pltool._engine.theory.regret import swap_regret_bound


@dataclass(slots=True)
class SwapState(LambdaState):
    """λ's half of Algorithm 1, with its line numbers."""

    log_matrix: Array
    step: float
    weights: Array = field(init=False)

    @classmethod
    def uniform(cls, count: int, step: float) -> "SwapState":
        return cls(np.full((count, count), -np.log(count)), step)  # 1: M_ij = 1/(m + 1)

    def __post_init__(self) -> None:
        self.weights = stationary(self.log_matrix)  # 3: λ = fix M

    def move(self) -> LambdaMove:
        return LambdaMove(self.weights, matrix=np.exp(self.log_matrix))

    def after(self, violations: Array) -> "SwapState":
        return self.paid(payoffs(violations))  # 5: Δ

    def paid(self, payoff: Array) -> "SwapState":
        gains = (self.step * payoff)[:, None].dot(self.weights[None])
        log_matrix = self.log_matrix + gains  # 7: M ⊙ exp(η Δ λᵀ)
        return SwapState(normalized(log_matrix, axis=0), self.step)  # 8: columns sum to 1


@dataclass(frozen=True)
class AdaptiveSwapState(LambdaState):
    """A variant that needs no tuning: column j takes the step 1/√(Σ_t max_i (Δ_i λ_j)²)."""

    log_matrix: Array
    squares: Array

    @cached_property
    def weights(self) -> Array:
        return stationary(self.log_matrix)

    def move(self) -> LambdaMove:
        return LambdaMove(self.weights, matrix=np.exp(self.log_matrix))

    def after(self, violations: Array) -> "AdaptiveSwapState":
        gains = payoffs(violations)[:, None] * self.weights
        squares = self.squares + (gains**2).max(axis=0)
        log_matrix = self.log_matrix + gains / np.sqrt(squares + 1e-300)
        return AdaptiveSwapState(normalized(floored(log_matrix, 0), 0), squares)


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

    def begin(self, setup: GameSetup) -> LambdaState:
        count, share = setup.problem.count, self.objective_share
        if (step := self.constant_step(setup)) is not None:
            return SwapState.uniform(count, step)
        column = np.full(count, -np.log(count))
        if share is not None and count > 1:
            column = np.log([share, *[(1 - share) / (count - 1)] * (count - 1)])
        return AdaptiveSwapState(np.tile(column[:, None], count), np.zeros(count))

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        step = self.constant_step(setup)
        choosing = Statement(
            "λ ← the weights with Mλ = λ",
            "M passes weight from one function to another, and λ is the blend that it leaves "
            "unchanged.",
            {"λ = {}": history.weights},
            "λ",
        )
        adapts = " Each column's step shrinks as its gains add up." if step is None else ""
        update = Statement(
            f"Mᵢⱼ ← Mᵢⱼ exp({'ηⱼ' if step is None else 'η'}Δᵢλⱼ), rescaled",
            f"Each column of M shifts towards the rows that paid, and again adds up to 1.{adapts}",
            {"η = {}": step, "next λ = {}": following(history.weights)},
            "M",
        )
        return LambdaCode(paying(history), [update], choosing)

    def check(self, setup: GameSetup, rival: ThetaPlayer) -> None:
        if self.drift and not setup.problem.bounded:
            raise FieldError(
                "lambda_player.drift",
                "on an unbounded domain any move of λ changes the Lagrangian without limit. "
                "Choose a box or a ball, or give step instead.",
            )

    @property
    def requested_drift(self) -> float | None:
        return self.drift

    def constant_step(self, setup: GameSetup) -> float | None:
        if self.drift is None:
            return self.step
        spread = setup.problem.spread
        return step_for_drift(self.drift, spread.seen, spread.payoff)

    def drift_cap(self, setup: GameSetup) -> float | None:
        if (step := self.constant_step(setup)) is None or not setup.problem.bounded:
            return None
        return drift_cap(step, setup.problem.spread.seen, setup.problem.spread.payoff)

    def swap_regret_bound(self, setup: GameSetup, weights: Array, values: Array) -> Array | None:
        problem = setup.problem
        if (step := self.constant_step(setup)) is None:
            return adaptive_swap_bound(weights, values[:, 1:], ADAPTIVE_FLOOR)
        if not problem.bounded:
            return None
        return swap_regret_bound(problem.count, step, problem.spread.payoff, len(weights))
