"""The players of the game. To add one, write its file and name it in a union here."""

from pltool._engine.players.backtracking import Backtracking
from pltool._engine.players.protocol import Arena, LambdaPlayer, ThetaPlayer
from pltool._engine.players.swap_regret import SwapRegret
from pltool._engine.players.warm_start import WarmStart
from pltool._engine.problems import Problem

AnyLambdaPlayer = SwapRegret
AnyThetaPlayer = WarmStart | Backtracking


def default_players(
    problem: Problem,
    typed: bool,
    theta_player: AnyThetaPlayer | None,
    lambda_player: AnyLambdaPlayer | None,
) -> tuple[AnyThetaPlayer, AnyLambdaPlayer]:
    """The named players, and for each that is missing one that suits the problem and the other."""
    bounded = problem.domain.bounds(problem.dimension) is not None
    if theta_player is None:
        theta_player = WarmStart() if bounded and not typed else Backtracking()
    return theta_player, lambda_player or SwapRegret()


__all__ = [
    "AnyLambdaPlayer",
    "AnyThetaPlayer",
    "Arena",
    "LambdaPlayer",
    "SwapRegret",
    "ThetaPlayer",
    "WarmStart",
    "default_players",
]
