"""The quadratic penalty: the augmented Lagrangian with its multipliers held at 0.

    θ minimizes g_0 + (c/2) Σ max(0, g_i)²

Constraint i has the effective weight c·g_i, so θ must violate an active constraint by about λ*_i/c.
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.game.lambda_players.augmented import AugmentedState
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaState
from pltool._engine.game.pseudocode import LambdaCode, measuring


@dataclass(frozen=True)
class PenaltyState(AugmentedState):
    def after(self, violations: Array) -> AugmentedState:
        return self


@component
class Penalty(LambdaPlayer):
    title: ClassVar[str] = "Quadratic penalty"
    penalizes: ClassVar[bool] = True
    remedy: ClassVar[str] = (
        "A penalty always leaves a violation of order 1/c. Raise it, or choose augmented."
    )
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
        return PenaltyState(np.zeros(count), np.full(count, self.penalty))

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        return LambdaCode(measuring(history), [])
