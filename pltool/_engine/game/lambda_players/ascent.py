"""The λ-player of projected gradient ascent, on L = g_0 + Σ λ_i g_i from λ = 0.

    λ ← Π(λ + ηg),   onto {λ ≥ 0, ‖λ‖₁ ≤ R}

Guarantee: if the uniform mixture of the rounds is within ε of an equilibrium, then E g_0 ≤ p* + ε
and E g_i ≤ ε/(R − ‖mean λ‖₁).
Source: sections 1.1 and 1.4 of Du, "Constrained Optimization of Nonconvex Problems and Its
Applications in Fairness in Machine Learning".
"""

from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import ZERO, Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import LambdaPlayer
from pltool._engine.game.protocol import GameSetup, LambdaMove, LambdaState, prepend
from pltool._engine.game.pseudocode import LambdaCode, collapsed, measuring, next_multipliers
from pltool._engine.game.steps import dual_steps, step_parameter


@dataclass(slots=True)
class AscentState(LambdaState):
    multipliers: Array
    steps: Array
    radius: float | None

    def move(self) -> LambdaMove:
        return LambdaMove(prepend(1, self.multipliers), reaction=self.steps)

    def after(self, violations: Array) -> "AscentState":
        multipliers = np.maximum(self.multipliers + self.steps * violations, ZERO)
        if self.radius is not None and (multipliers.sum(axis=-1) > self.radius).any():
            multipliers = _within(multipliers, self.steps, self.radius)
        return AscentState(multipliers, self.steps, self.radius)


def _within(multipliers: Array, steps: Array, radius: float) -> Array:
    """Lower each λ_i by ν η_i, but not below 0, with the least ν ≥ 0 that brings the sum to R."""
    order = np.argsort(-multipliers / steps, axis=-1)
    excess = np.take_along_axis(multipliers, order, axis=-1).cumsum(axis=-1) - radius
    level = (excess / steps[order].cumsum(axis=-1)).max(axis=-1, keepdims=True, initial=0)
    return np.maximum(multipliers - level * steps, 0)


@component
class AscentPlayer(LambdaPlayer):
    """What the players that take projected steps in λ share."""

    zero_sum: ClassVar[bool] = True
    step: float | None = step_parameter(
        "How far λ moves for a unit of violation. Left out, each constraint gets one to suit it."
    )
    radius: float | None = parameter(
        None,
        "Radius R",
        "The most that the multipliers may add up to. Too small, and θ stays infeasible.",
        above=0,
        most=1e12,
        slider=(0.1, 100),
        unset="no limit",
    )

    def begin(self, setup: GameSetup) -> LambdaState:
        return self.ascent(setup)

    def ascent(self, setup: GameSetup) -> AscentState:
        steps = dual_steps(self.step, setup.problem)
        return AscentState(np.zeros_like(steps), steps, self.radius)

    def ascending(
        self, setup: GameSetup, history: GameHistory, push: str, meaning: str
    ) -> Statement:
        """`AscentState.after`, along `push`."""
        steps = collapsed(dual_steps(self.step, setup.problem))
        limit = "" if self.radius is None else ", cut to Σ λᵢ ≤ R"
        return Statement(
            f"λ ← max(0, λ + η{push}){limit}",
            meaning,
            {"η = {}": np.tile(steps, (len(history.points), 1)), **next_multipliers(history)},
            "λ",
            {"R": "The radius R is the most that the multipliers may add up to."},
        )

    @property
    def largest_sum(self) -> float | None:
        return self.radius


@component
class Ascent(AscentPlayer):
    title: ClassVar[str] = "Projected ascent"
    kind: Literal["ascent"] = "ascent"

    def ascent_steps(self, setup: GameSetup) -> Array:
        return dual_steps(self.step, setup.problem)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        meaning = "A violated constraint's price rises. One with room to spare falls, as far as 0."
        return LambdaCode(measuring(history), [self.ascending(setup, history, "g", meaning)])
