"""Which players go together."""

from pltool._engine.core.errors import FieldError
from pltool._engine.game.lambda_players.ascent import Ascent, AscentPlayer
from pltool._engine.game.lambda_players.augmented import Augmented
from pltool._engine.game.lambda_players.extragradient import Extragradient
from pltool._engine.game.lambda_players.hedge import Hedge
from pltool._engine.game.lambda_players.nupi import NuPI
from pltool._engine.game.lambda_players.optimistic import Optimistic
from pltool._engine.game.lambda_players.penalty import Penalty
from pltool._engine.game.lambda_players.self_scaling import SelfScaling
from pltool._engine.game.lambda_players.swap_regret import SwapRegret
from pltool._engine.game.protocol import GameSetup
from pltool._engine.game.theta_players.backtracking import Backtracking
from pltool._engine.game.theta_players.best_response import MOST_VARIABLES, BestResponse
from pltool._engine.game.theta_players.gradient_step import GradientStep
from pltool._engine.game.theta_players.quasi_newton import QuasiNewton
from pltool._engine.game.theta_players.sgd_step import SgdStep
from pltool._engine.game.theta_players.warm_start import WarmStart

Penalizer = Augmented | SelfScaling | Penalty
Stepper = GradientStep | SgdStep
AnyLambdaPlayer = SwapRegret | Hedge | Ascent | Optimistic | NuPI | Extragradient | Penalizer
AnyThetaPlayer = WarmStart | Stepper | Backtracking | QuasiNewton | BestResponse


def pair(
    setup: GameSetup,
    typed: bool,
    theta_player: AnyThetaPlayer | None,
    lambda_player: AnyLambdaPlayer | None,
) -> tuple[AnyThetaPlayer, AnyLambdaPlayer]:
    """The named players, and for each that is missing one that suits the problem and the other."""
    if lambda_player is None:
        solving = isinstance(theta_player, QuasiNewton) or (typed and theta_player is None)
        plain = solving and setup.order == "alternating" and not setup.problem.proxied
        lambda_player = SelfScaling() if plain else SwapRegret()
    theta_player = theta_player or _partner(setup, typed, lambda_player)
    _check_theta_player(setup, theta_player, lambda_player)
    _check_lambda_player(setup, theta_player, lambda_player)
    return theta_player, lambda_player


def _partner(setup: GameSetup, typed: bool, lambda_player: AnyLambdaPlayer) -> AnyThetaPlayer:
    if isinstance(lambda_player, AscentPlayer) or setup.order == "simultaneous":
        return GradientStep()
    if isinstance(lambda_player, Penalizer):
        return QuasiNewton()
    return WarmStart() if setup.problem.bounded and not typed else Backtracking()


def _check_theta_player(setup: GameSetup, player: AnyThetaPlayer, rival: AnyLambdaPlayer) -> None:
    problem = setup.problem
    if isinstance(player, WarmStart | BestResponse) and not problem.bounded:
        raise FieldError(
            "theta_player",
            f"{player.kind} needs a bounded domain. Choose a box or a ball, or backtracking.",
        )
    if isinstance(player, BestResponse) and problem.dimension > MOST_VARIABLES:
        raise FieldError(
            "theta_player",
            f"best_response searches the whole domain, which it can do in {MOST_VARIABLES} "
            f"variables, not {problem.dimension}. Choose quasi_newton.",
        )
    if isinstance(player, WarmStart) and isinstance(rival, Penalizer):
        raise FieldError(
            "theta_player",
            f"warm_start needs the Lagrangian's μ and β, and {rival.kind} adds a penalty that "
            "changes them. Choose quasi_newton, backtracking or gradient_step.",
        )
    if rival.looks_ahead and not isinstance(player, Stepper):
        raise FieldError(
            "theta_player",
            f"extragradient has both players look one gradient step ahead, which {player.kind} "
            "does not take. Choose gradient_step or sgd_step.",
        )
    if isinstance(player, WarmStart) and setup.order == "simultaneous":
        raise FieldError(
            "order",
            "warm_start promises to end each round within ε for that round's λ, so it must see λ "
            "first. Choose alternating, or another θ-player.",
        )


def _check_lambda_player(setup: GameSetup, rival: AnyThetaPlayer, player: AnyLambdaPlayer) -> None:
    if isinstance(player, SwapRegret) and player.drift and not setup.problem.bounded:
        raise FieldError(
            "lambda_player.drift",
            "on an unbounded domain any move of λ changes the Lagrangian without limit. "
            "Choose a box or a ball, or give step instead.",
        )
    if isinstance(player, Penalizer) and setup.problem.proxied:
        raise FieldError(
            "lambda_player",
            f"{player.kind} makes θ enforce the proxies themselves, whatever λ sees of the truth. "
            "Choose swap_regret, or leave out the proxies.",
        )
    searching = isinstance(rival, Backtracking | QuasiNewton | BestResponse)
    if isinstance(player, Augmented | SelfScaling) and searching and setup.order == "simultaneous":
        raise FieldError(
            "order",
            f"{player.kind} moves λ by the violations at θ's answer, so it must wait for "
            f"{rival.kind}. Choose alternating, or gradient_step.",
        )
