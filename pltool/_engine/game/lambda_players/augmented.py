"""The augmented Lagrangian, or method of multipliers, from λ = 0.

    θ minimizes g_0 + Σ (max(0, λ_i + c g_i)² − λ_i²)/(2c)
    λ ← max(0, λ + c g)

Source: Rockafellar, "The Multiplier Method of Hestenes and Powell Applied to Convex Programming".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import ZERO, Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState, prepend
from pltool._engine.game.pseudocode import LambdaCode, measuring, next_multipliers
from pltool._engine.game.steps import dual_steps


@dataclass(frozen=True)
class AugmentedState(LambdaState):
    multipliers: Array
    penalty: Array

    def move(self) -> LambdaMove:
        return LambdaMove(prepend(1, self.multipliers), penalty=self.penalty, reaction=self.penalty)

    def after(self, violations: Array) -> "AugmentedState":
        multipliers = np.maximum(self.multipliers + self.penalty * violations, ZERO)
        return AugmentedState(multipliers, self.penalty)


class AugmentedPlayer(LambdaPlayer):
    """What the methods of multipliers share."""

    penalizes: ClassVar[bool] = True

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        update = Statement(
            "λ ← max(0, λ + c·g)",
            "The multipliers take over the force that the penalty had to supply.",
            next_multipliers(history),
            "λ",
        )
        return LambdaCode(measuring(history), [update])

    def check(self, setup: GameSetup, rival: ThetaPlayer) -> None:
        if rival.searches and setup.order == "simultaneous":
            raise FieldError(
                "order",
                f"{self.kind} moves λ by the violations where θ ends its round, so it must wait "
                f"for {rival.kind}. Choose alternating, or gradient_step.",
            )


@component
class Augmented(AugmentedPlayer):
    title: ClassVar[str] = "Augmented Lagrangian"
    kind: Literal["augmented"] = "augmented"
    penalty: float | None = parameter(
        None,
        "Penalty c",
        "How steeply a violation is punished, and λ's step. Left out, it suits each constraint.",
        above=0,
        most=1e12,
        slider=(0.01, 1000),
    )

    def begin(self, setup: GameSetup) -> LambdaState:
        # The penalty itself keeps λ stable, so it can be well above the step of plain ascent.
        penalty = dual_steps(self.penalty, setup.problem) * (1 if self.penalty else 4)
        return AugmentedState(np.zeros_like(penalty), penalty)
