"""The θ-player that takes one projected gradient step a round.

    θ ← Π(θ − η∇L(θ, λ))

Given no step, it takes η = 1/(β + Σ r_i ‖∇g_i‖²), where β is the smoothness of this round's loss
and r_i is how far λ_i moves for a unit of g_i. Against extragradient it takes half of that.
Source: Algorithm 1 in Du, "Constrained Optimization of Nonconvex Problems and Its Applications in
Fairness in Machine Learning".
"""

from collections.abc import Callable
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot, weighted_sum
from pltool._engine.core.parameters import component
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaMove
from pltool._engine.game.steps import step_parameter


def gradient_step(setup: GameSetup, step: float | None) -> Respond:
    """θ's half of Algorithm 1, with its line numbers."""
    project, measure = setup.problem.domain.project, slope_and_step(setup, step)

    def respond(point: Array, lagrangian: Lagrangian) -> ThetaMove:
        slope, size = measure(point, lagrangian)  # 4: Δ_θ
        return ThetaMove([point, project(point - size * slope)])  # 6: Π(θ − η Δ_θ)

    return respond


def slope_and_step(
    setup: GameSetup, step: float | None
) -> Callable[[Array, Lagrangian], tuple[Array, Array]]:
    """One gradient call, and the step to take along it."""
    if step is not None:
        size = np.array(step)  # NumPy would convert a float at every step
        return lambda point, loss: (
            loss.gradient(point if loss.ahead is None else loss.ahead),
            size,
        )
    smoothness = setup.problem.curvature.smoothness
    if setup.given.beta is not None:
        smoothness = np.full_like(smoothness, setup.given.beta)
    least_bend = setup.problem.scale.least_bend

    def measure(point: Array, loss: Lagrangian) -> tuple[Array, Array]:
        loss.oracle.count()
        values, jacobian = loss.functions.linearized(point if loss.ahead is None else loss.ahead)
        weights = loss.lambda_move.effective_weights(values)
        bend = np.maximum(dot(weights, smoothness), least_bend * weights[..., 0])
        if loss.lambda_move.reaction is not None:
            bend = bend + dot(loss.lambda_move.reaction, dot(jacobian, jacobian)[..., 1:])
        share = 1 if loss.ahead is None else 0.5  # a full step ahead finds no slope left to follow
        return weighted_sum(weights, jacobian), share / bend[..., None]

    return measure


@component
class GradientStep(ThetaPlayer):
    title: ClassVar[str] = "One gradient step"
    takes_one_step: ClassVar[bool] = True
    kind: Literal["gradient_step"] = "gradient_step"
    step: float | None = step_parameter("Past 2/β it diverges. Left out, it is at most 1/β.")

    def begin(self, setup: GameSetup) -> Respond:
        return gradient_step(setup, self.step)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        meaning = "θ takes one step downhill on L."
        if self.step is None:
            meaning += " Its size is set afresh in each round, from the curvature."
        return [Statement("θ ← Π(θ − η∇L(θ))", meaning, {"η = {}": self.step}, "θ")]

    @property
    def constant_step(self) -> float | None:
        return self.step
