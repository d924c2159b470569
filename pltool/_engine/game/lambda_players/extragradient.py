"""Extragradient: both players look one step ahead, then step with the gradients found there.

    θ′ = Π(θ − η_θ ∇L(θ, λ))         λ′ = Π(λ + η g(θ))
    θ  ← Π(θ − η_θ ∇L(θ′, λ′))       λ  ← Π(λ + η g(θ′))

Each move of λ is that of projected ascent. `orders.looking_ahead` makes the two passes.
Source: Korpelevich, "The Extragradient Method for Finding Saddle Points and Other Problems".
"""

from dataclasses import replace
from typing import ClassVar, Literal

from pltool._engine.core.parameters import component
from pltool._engine.game.lambda_players.ascent import AscentPlayer
from pltool._engine.game.loop import GameHistory
from pltool._engine.game.protocol import GameSetup
from pltool._engine.game.pseudocode import LambdaCode, measuring


@component
class Extragradient(AscentPlayer):
    title: ClassVar[str] = "Extragradient"
    looks_ahead: ClassVar[bool] = True
    kind: Literal["extragradient"] = "extragradient"

    def pseudocode(self, setup: GameSetup, history: GameHistory) -> LambdaCode:
        trial = self.ascending(setup, history, "g", "λ makes a trial step too.")
        trial = replace(
            trial,
            code=trial.code.replace("λ ←", "λ′ ←"),
            numbers={},
            sets="",
            where={"λ′": "λ′ is where λ's trial step lands."},
        )
        meaning = "λ steps from where it stood, by the violations at θ's trial point."
        real = self.ascending(setup, history, "g(θ′)", meaning)
        return LambdaCode(measuring(history), [trial, real])
