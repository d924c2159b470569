"""The players of the game. To add one, write its file and name it in a union in `pairing`."""

from pltool._engine.game.lambda_players.swap_regret import SwapRegret
from pltool._engine.game.pairing import AnyLambdaPlayer, AnyThetaPlayer, pair
from pltool._engine.game.protocol import GameSetup, LambdaPlayer, Order, ThetaPlayer
from pltool._engine.game.theta_players.gradient_step import GradientStep
from pltool._engine.game.theta_players.warm_start import WarmStart

__all__ = [
    "AnyLambdaPlayer",
    "AnyThetaPlayer",
    "GameSetup",
    "GradientStep",
    "LambdaPlayer",
    "Order",
    "SwapRegret",
    "ThetaPlayer",
    "WarmStart",
    "pair",
]
