"""The quadratic penalty: the augmented Lagrangian with its multipliers held at 0.

    θ minimizes g_0 + (c/2) Σ max(0, g_i)²

θ feels the weight c·g_i, so it must violate an active constraint by about λ*_i/c.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.game.lambda_players.augmented import AugmentedState
from pltool._engine.game.protocol import GameSetup, LambdaPlayer, LambdaState


@component
class Penalty(LambdaPlayer):
    title: ClassVar[str] = "Quadratic penalty"
    kind: Literal["penalty"] = "penalty"
    penalty: float = parameter(
        10.0,
        "Penalty c",
        "How steeply a violation is punished. The violation that remains is of order 1/c.",
        above=0,
        most=1e12,
        slider=(0.1, 10_000),
    )

    def begin(self, setup: GameSetup) -> LambdaState:
        count = setup.problem.count - 1
        return _Unmoved(np.zeros(count), np.full(count, self.penalty))


@dataclass(frozen=True)
class _Unmoved(AugmentedState):
    def after(self, violations: Array) -> AugmentedState:
        return self
