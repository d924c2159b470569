"""What the two players tell each other in a round."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from pltool._engine.core.arrays import ZERO, Array, dot
from pltool._engine.core.constants import Constants, Given
from pltool._engine.core.oracle import Oracle
from pltool._engine.problems import Functions, Problem

Order = Literal["alternating", "simultaneous"]


@dataclass(frozen=True)
class GameSetup:
    """What both players know before the first round."""

    problem: Problem
    rounds: int
    epsilon: float = 1e-3
    seed: int = 0
    given: Given = field(default_factory=Given)
    order: Order = "alternating"

    def constants(self, simplex: Array) -> Constants:
        return self.given.over(self.problem.constants(simplex))


class LambdaMove(NamedTuple):
    """The λ-player's move: θ is to minimize Σ weights_i g_i, or its augmented form."""

    weights: Array
    """Of g_0, …, g_m: on the simplex, or (1, λ_1, …, λ_m)."""
    matrix: Array | None = None
    """M, for a player that has one."""
    penalty: Array | None = None
    """c_1, …, c_m, which make the loss g_0 + Σ (max(0, λ_i + c_i g_i)² − λ_i²)/(2c_i)."""
    reaction: Array | None = None
    """How far each λ_i moves for a unit of g_i. A gradient step must allow for it."""
    barrier: float | None = None
    """1/t, which makes the loss g_0 − Σ ln(−g_i)/t. The weights then come from θ's move."""

    @property
    def simplex(self) -> Array:
        return on_simplex(self.weights)

    def loss(self, values: Array) -> Array:
        if self.penalty is None:
            return dot(self.weights, values)
        multipliers = self.weights[..., 1:]
        # The same sum, written so that no two squares cancel.
        clipped = np.maximum(values[..., 1:], -multipliers / self.penalty)
        return values[..., 0] + dot(multipliers + self.penalty / 2 * clipped, clipped)

    def effective_weights(self, values: Array) -> Array:
        """The weight that each function's gradient has in that of the loss."""
        if self.penalty is None:
            return self.weights
        return prepend(1, np.maximum(self.weights[..., 1:] + self.penalty * values[..., 1:], ZERO))


class Lagrangian(NamedTuple):
    """One round's loss as the θ-player meets it. The oracle counts every gradient."""

    functions: Functions
    lambda_move: LambdaMove
    oracle: Oracle
    ahead: Array | None = None
    """Where to take the gradient, in a game whose players look ahead."""

    def value(self, points: Array) -> Array:
        return self.lambda_move.loss(self.functions.proxy_values(points))

    def effective_weights(self, points: Array) -> Array:
        if self.lambda_move.penalty is None:
            return self.lambda_move.weights
        return self.lambda_move.effective_weights(self.functions.proxy_values(points))

    def gradient(self, points: Array) -> Array:
        self.oracle.count()
        return self.functions.gradient(points, self.effective_weights(points))


class LambdaState(ABC):
    """Where a λ-player stands. It never sees θ."""

    @abstractmethod
    def move(self) -> LambdaMove: ...

    @abstractmethod
    def after(self, violations: Array) -> "LambdaState":
        """The next state, on seeing the true g_1, …, g_m. To look ahead, this one must last."""

    def after_search(self, violations: Array, units: Array | None) -> "LambdaState":
        """The same, on also hearing the `units` of a `SearchMove`."""
        return self.after(violations)

    def after_retreat(self, violations: Array, sizes: Array) -> "LambdaState":
        """The same, on also hearing the `sizes` of a `Retreat`."""
        return self.after(violations)


@dataclass(slots=True)
class ThetaMove:
    """The θ-player's move. NaN marks what it cannot know."""

    path: list[Array]
    """The point that it started from, then every inner step."""
    budget: float = math.nan
    gap_bound: float = math.nan
    units: Array | None = None
    """The size of each function at θ, if θ is known to be a minimum of the loss."""

    def update(self, state: LambdaState, violations: Array) -> LambdaState:
        return state.after(violations)

    def played(self, move: LambdaMove) -> LambdaMove:
        """λ's move, with any weights that depend on where θ ended."""
        return move


@dataclass(slots=True)
class SearchMove(ThetaMove):
    """Of a player that can tell a minimum, so that no `units` means that it is still descending."""

    def update(self, state: LambdaState, violations: Array) -> LambdaState:
        return state.after_search(violations, self.units)


@dataclass(slots=True, kw_only=True)
class Retreat(SearchMove):
    """Back to an earlier point, since the penalty was too weak to hold θ near the constraints."""

    sizes: Array
    """Of each function at that point."""

    def update(self, state: LambdaState, violations: Array) -> LambdaState:
        return state.after_retreat(violations, self.sizes)


Respond = Callable[[Array, Lagrangian], ThetaMove]
"""From the last point and this round's loss to this round's steps."""


def payoffs(violations: Array) -> Array:
    """Δ = (0, g_1, …, g_m): the λ-player is paid nothing for the objective."""
    return prepend(0, violations)


def prepend(first: float, rest: Array) -> Array:
    """A number for the objective, then one for each constraint."""
    joined = np.empty((*rest.shape[:-1], rest.shape[-1] + 1) if rest.ndim > 1 else len(rest) + 1)
    joined[..., 0], joined[..., 1:] = first, rest
    return joined


def on_simplex(weights: Array) -> Array:
    return weights / weights.sum(axis=-1, keepdims=True)
