"""Which players there are, and which go together."""

from functools import reduce
from operator import or_
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from pltool._engine.core.errors import FieldError
from pltool._engine.game.lambda_players.barrier import Barrier
from pltool._engine.game.lambda_players.self_scaling import SelfScaling
from pltool._engine.game.lambda_players.swap_regret import SwapRegret
from pltool._engine.game.players import LambdaPlayer, ThetaPlayer
from pltool._engine.game.protocol import GameSetup
from pltool._engine.game.theta_players.backtracking import Backtracking
from pltool._engine.game.theta_players.gradient_step import GradientStep
from pltool._engine.game.theta_players.newton import Newton
from pltool._engine.game.theta_players.quasi_newton import QuasiNewton
from pltool._engine.game.theta_players.warm_start import WarmStart

# As file:class, in the order of the menus. A table with no kind means the first.
_LAMBDA_PLAYERS = (
    "swap_regret:SwapRegret",
    "hedge:Hedge",
    "ascent:Ascent",
    "optimistic:Optimistic",
    "nupi:NuPI",
    "extragradient:Extragradient",
    "augmented:Augmented",
    "self_scaling:SelfScaling",
    "penalty:Penalty",
    "barrier:Barrier",
)
_THETA_PLAYERS = (
    "warm_start:WarmStart",
    "gradient_step:GradientStep",
    "sgd_step:SgdStep",
    "backtracking:Backtracking",
    "quasi_newton:QuasiNewton",
    "best_response:BestResponse",
    "newton:Newton",
)


def _union(folder: str, players: tuple[str, ...]) -> object:
    return reduce(or_, (resolve_name(f"{__package__}.{folder}.{each}") for each in players))


if TYPE_CHECKING:
    AnyLambdaPlayer = LambdaPlayer
    AnyThetaPlayer = ThetaPlayer
else:  # validation and the menus read the kinds from these unions
    AnyLambdaPlayer = _union("lambda_players", _LAMBDA_PLAYERS)
    AnyThetaPlayer = _union("theta_players", _THETA_PLAYERS)


class Game(NamedTuple):
    setup: GameSetup
    theta_player: ThetaPlayer
    lambda_player: LambdaPlayer


def pair(
    setup: GameSetup,
    own_problem: bool,
    theta_player: ThetaPlayer | None,
    lambda_player: LambdaPlayer | None,
) -> Game:
    """The named players, and for each that is missing one that suits the problem and the other."""
    if lambda_player is None and theta_player and theta_player.stays_inside:
        lambda_player = Barrier()
    if lambda_player is None:
        solving = theta_player.prefers_penalty if theta_player else own_problem
        plain = solving and setup.order == "alternating" and not setup.problem.proxied
        lambda_player = SelfScaling() if plain else SwapRegret()
    theta_player = theta_player or _partner(setup, own_problem, lambda_player)
    if lambda_player.looks_ahead and not theta_player.takes_one_step:
        raise FieldError(
            "theta_player",
            f"{lambda_player.kind} has both players look one gradient step ahead, which "
            f"{theta_player.kind} does not take. Choose gradient_step or sgd_step.",
        )
    theta_player.check(setup, lambda_player)
    if lambda_player.penalizes and setup.problem.proxied:
        raise FieldError(
            "lambda_player",
            f"{lambda_player.kind} makes θ enforce the proxies themselves, whatever λ sees of the "
            "truth. Choose swap_regret, or leave out the proxies.",
        )
    lambda_player.check(setup, theta_player)
    return Game(setup, theta_player, lambda_player)


def _partner(setup: GameSetup, own_problem: bool, lambda_player: LambdaPlayer) -> ThetaPlayer:
    if lambda_player.stays_inside:
        return Newton()
    if lambda_player.zero_sum or lambda_player.looks_ahead or setup.order == "simultaneous":
        return GradientStep()
    if lambda_player.penalizes:
        return QuasiNewton()
    return WarmStart() if setup.problem.bounded and not own_problem else Backtracking()
