"""Extragradient: both players look one step ahead, then step with the gradients found there.

    θ′ = Π(θ − η_θ ∇L(θ, λ))         λ′ = Π(λ + η g(θ))
    θ  ← Π(θ − η_θ ∇L(θ′, λ′))       λ  ← Π(λ + η g(θ′))

Each move of λ is that of projected ascent. `orders.looking_ahead` makes the two passes.
Source: Korpelevich, "The Extragradient Method for Finding Saddle Points and Other Problems".
"""

from typing import ClassVar, Literal

from pltool._engine.core.parameters import component
from pltool._engine.game.lambda_players.ascent import AscentPlayer


@component
class Extragradient(AscentPlayer):
    title: ClassVar[str] = "Extragradient"
    looks_ahead: ClassVar[bool] = True
    kind: Literal["extragradient"] = "extragradient"
