"""What the two players tell each other. Settings are components; state lives in what they start."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from pltool._engine.arrays import Array, dot
from pltool._engine.constants import Constants, Given
from pltool._engine.methods.tracker import Answer
from pltool._engine.oracle import Oracle
from pltool._engine.problems import Functions, Problem


@dataclass(frozen=True)
class Arena:
    """What both players know before the first round."""

    problem: Problem
    rounds: int
    epsilon: float = 1e-3
    seed: int = 0
    given: Given = field(default_factory=Given)

    def constants(self, simplex: Array) -> Constants:
        return self.given.over(self.problem.constants(simplex))


@dataclass(frozen=True)
class Offer:
    """The λ-player's move: θ is to minimize Σ weights_i g_i."""

    weights: Array
    """Of g_0, …, g_m: on the simplex, or (1, λ_1, …, λ_m)."""
    matrix: Array | None = None
    """M, for a player that has one."""

    @property
    def simplex(self) -> Array:
        return self.weights / self.weights.sum(axis=-1, keepdims=True)


@dataclass(frozen=True)
class Lagrangian:
    """One round's loss as the θ-player meets it. The oracle counts every gradient."""

    functions: Functions
    offer: Offer
    oracle: Oracle

    def value(self, points: Array) -> Array:
        return dot(self.offer.weights, self.functions.seen_values(points))

    def gradient(self, points: Array) -> Array:
        self.oracle.count()
        return self.functions.gradient(points, self.offer.weights)

    def normalized(self) -> "Lagrangian":
        """The same loss, scaled so that its weights lie on the simplex."""
        return Lagrangian(self.functions, Offer(self.offer.simplex), self.oracle)


class LambdaState(ABC):
    """Where a λ-player stands. It never sees θ, and never changes in place."""

    @abstractmethod
    def offer(self) -> Offer: ...

    @abstractmethod
    def after(self, violations: Array) -> "LambdaState":
        """The next state, on seeing the true g_1, …, g_m."""


class LambdaPlayer(ABC):
    title: ClassVar[str]

    @abstractmethod
    def begin(self, arena: Arena) -> LambdaState: ...


Respond = Callable[[Array, Lagrangian], Answer]
"""From the last point and this round's loss to this round's steps."""


class ThetaPlayer(ABC):
    title: ClassVar[str]

    @abstractmethod
    def begin(self, arena: Arena) -> Respond: ...


def payoffs(violations: Array) -> Array:
    """Δ = (0, g_1, …, g_m): the λ-player is paid nothing for the objective."""
    return np.concatenate([np.zeros((*violations.shape[:-1], 1)), violations], axis=-1)
