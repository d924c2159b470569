"""The νPI λ-player: a proportional-integral controller on the violations.

    ξ_t = ν ξ_{t−1} + (1 − ν) g_t,   from ξ_0 = g_1
    λ ← Π(λ + η (K_I g_t + K_P (ξ_t − ξ_{t−1})))

K_P = 0 is projected ascent. K_P = K_I = 1 with ν = 0 is the optimistic rule.
Source: Sohrabi, Ramirez, Zhang, Lacoste-Julien and Gallego-Posada, "On PI Controllers for Updating
Lagrange Multipliers in Constrained Optimization".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.core.text import format_number
from pltool._engine.game.lambda_players.ascent import AscentPlayer, AscentState
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState
from pltool._engine.game.pseudocode import LambdaCode, measuring


@dataclass(slots=True)
class NuPIState(LambdaState):
    gains: "NuPI"
    ascent: AscentState
    average: Array | None = None

    def move(self) -> LambdaMove:
        return self.ascent.move()

    def after(self, violations: Array) -> LambdaState:
        gains = self.gains
        before = violations if self.average is None else self.average
        average = gains.nu * before + (1 - gains.nu) * violations
        push = gains.integral * violations + gains.proportional * (average - before)
        return NuPIState(gains, self.ascent.after(push), average)


@component
class NuPI(AscentPlayer):
    title: ClassVar[str] = "νPI control"
    kind: Literal["nupi"] = "nupi"
    proportional: float = parameter(
        2.0,
        "Proportional gain",
        "How hard λ reacts to a change in the violation. It damps oscillation.",
        least=0,
        most=1e9,
        slider=(0, 20),
        linear=True,
    )
    integral: float = parameter(
        1.0,
        "Integral gain",
        "How hard λ reacts to the violation itself.",
        above=0,
        most=1e9,
        slider=(0.05, 10),
    )
    nu: float = parameter(
        0.3,
        "Smoothing ν",
        "How much of the past the violation's average keeps.",
        least=0,
        most=0.999,
        slider=(0, 0.99),
        linear=True,
    )

    def begin(self, setup: GameSetup) -> LambdaState:
        return NuPIState(self, self.ascent(setup))

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        averaging = Statement(
            "ξ ← νξ⁻ + (1 − ν)g",
            "A running average smooths the violations.",
            {"ν = {}": self.nu},
            where={
                "ξ": "ξ is a running average of the violations.",
                "ξ⁻": "ξ⁻ is the last round's average. In round 1 it is g itself.",
                "ν": "ν is the share of the past that the average keeps.",
            },
        )
        integral, proportional = map(format_number, (self.integral, self.proportional))
        push = f"({integral}g + {proportional}(ξ − ξ⁻))"
        meaning = "λ reacts to each violation, and also to its trend, which damps the swings."
        update = self.ascending(setup, history, push, meaning)
        return LambdaCode(measuring(history), [averaging, update])

    @property
    def name(self) -> str:
        return "νPI"
