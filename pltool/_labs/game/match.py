"""A game that is ready to play."""

from dataclasses import dataclass

from pltool._engine.game import GameSetup, LambdaPlayer, ThetaPlayer


@dataclass(frozen=True)
class Match:
    setup: GameSetup
    theta_player: ThetaPlayer
    lambda_player: LambdaPlayer
    notices: tuple[str, ...] = ()
