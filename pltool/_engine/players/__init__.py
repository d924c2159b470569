"""The players of the game. To add one, write its file and name it in a union in `pairing`."""

from pltool._engine.players.gradient_step import GradientStep
from pltool._engine.players.pairing import AnyLambdaPlayer, AnyThetaPlayer, pair
from pltool._engine.players.protocol import Arena, LambdaPlayer, Order, ThetaPlayer
from pltool._engine.players.swap_regret import SwapRegret
from pltool._engine.players.warm_start import WarmStart

__all__ = [
    "AnyLambdaPlayer",
    "AnyThetaPlayer",
    "Arena",
    "GradientStep",
    "LambdaPlayer",
    "Order",
    "SwapRegret",
    "ThetaPlayer",
    "WarmStart",
    "pair",
]
