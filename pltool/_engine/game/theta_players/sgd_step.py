"""The θ-player that takes one projected step a round along a noisy gradient.

    θ ← Π(θ − η_t (∇L(θ, λ) + ξ_t)),   where ξ_t is Gaussian with E‖ξ_t‖² = σ²

A given step is constant. Otherwise it is the gradient player's own, divided by √(1 + t/10).
"""

import math
from itertools import count
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaMove
from pltool._engine.game.steps import step_parameter
from pltool._engine.game.theta_players.gradient_step import slope_and_step


def sgd_step(setup: GameSetup, step: float | None, noise: float) -> Respond:
    project, measure = setup.problem.domain.project, slope_and_step(setup, step)
    generator, clock = np.random.default_rng(setup.seed), count()
    spread = noise / math.sqrt(setup.problem.dimension)

    def respond(point: Array, lagrangian: Lagrangian) -> ThetaMove:
        slope, size = measure(point, lagrangian)
        if step is None:
            size = size / math.sqrt(1 + next(clock) / 10)
        noisy = slope + generator.normal(0, spread, slope.shape)
        return ThetaMove([point, project(point - size * noisy)])

    return respond


@component
class SgdStep(ThetaPlayer):
    title: ClassVar[str] = "One SGD step"
    takes_one_step: ClassVar[bool] = True
    kind: Literal["sgd_step"] = "sgd_step"
    step: float | None = step_parameter("A constant step. Left out, it falls from 1/β like 1/√t.")
    noise: float = parameter(
        0.05,
        "Noise σ",
        "The typical length of the error in each gradient.",
        least=0,
        most=1e9,
        slider=(0, 2),
        linear=True,
    )

    def begin(self, setup: GameSetup) -> Respond:
        return sgd_step(setup, self.step, self.noise)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        meaning = "θ takes one step along a noisy gradient of L."
        if self.step is None:
            meaning += " Its size shrinks as the rounds go by."
        return [Statement("θ ← Π(θ − η(∇L(θ) + noise))", meaning, {"η = {}": self.step}, "θ")]

    @property
    def constant_step(self) -> float | None:
        return self.step
