"""The backtracking θ-player, which needs no constants.

Each step tries θ⁺ = Π(θ − η∇L), and halves η until L(θ⁺) ≤ L(θ) + ⟨∇L, θ⁺ − θ⟩ + ‖θ⁺ − θ‖²/(2η).
The next step begins from 2η.
"""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.pseudocode import Statement
from pltool._engine.domains import Domain
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.players import ThetaPlayer
from pltool._engine.game.protocol import GameSetup, Lagrangian, Respond, ThetaMove

_MOST_HALVINGS = 60


class _LineSearch:
    def __init__(self, domain: Domain, steps: int) -> None:
        self._domain, self._steps, self._size = domain, steps, 1.0

    def __call__(self, point: Array, lagrangian: Lagrangian) -> ThetaMove:
        path, value = [point], lagrangian.value(point)
        for _ in range(self._steps):
            slope, size = lagrangian.gradient(point), 2 * self._size
            for _ in range(_MOST_HALVINGS):
                trial = self._domain.project(point - size * slope)
                move, trial_value = trial - point, lagrangian.value(trial)
                if -np.inf < trial_value <= value + dot(slope + move / (2 * size), move):
                    break
                size /= 2
            if not (np.count_nonzero(move) and -np.inf < trial_value < value):
                break
            point, value, self._size = trial, trial_value, size
            path.append(point)
        return ThetaMove(path)


@component
class Backtracking(ThetaPlayer):
    title: ClassVar[str] = "Backtracking"
    searches: ClassVar[bool] = True
    kind: Literal["backtracking"] = "backtracking"
    steps: int = parameter(
        5, "Steps a round", "Each finds its own size.", least=1, most=1000, slider=(1, 50)
    )

    def begin(self, setup: GameSetup) -> Respond:
        return _LineSearch(setup.problem.domain, self.steps)

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> list[Statement]:
        return [
            Statement(
                f"repeat up to {self.steps} times, halving η until L falls enough:\n"
                "θ ← Π(θ − η∇L(θ))",
                "θ steps downhill on L. Each step tries twice the last size, and halves it until "
                "it is safe.",
                sets="θ",
            )
        ]
