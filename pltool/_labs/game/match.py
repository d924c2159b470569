"""A game that is ready to play."""

from dataclasses import dataclass

from pltool._engine.players import Arena, LambdaPlayer, ThetaPlayer


@dataclass(frozen=True)
class Match:
    arena: Arena
    theta_player: ThetaPlayer
    lambda_player: LambdaPlayer
    notices: tuple[str, ...] = ()
