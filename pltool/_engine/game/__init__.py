"""The two-player game. To add a player, write its file and name it in `pairing`."""

from pltool._engine.game.lambda_players.swap_regret import SwapRegret
from pltool._engine.game.pairing import AnyLambdaPlayer, AnyThetaPlayer, Game, pair
from pltool._engine.game.protocol import GameSetup, Order
from pltool._engine.game.theta_players.gradient_step import GradientStep

__all__ = [
    "AnyLambdaPlayer",
    "AnyThetaPlayer",
    "Game",
    "GameSetup",
    "GradientStep",
    "Order",
    "SwapRegret",
    "pair",
]
