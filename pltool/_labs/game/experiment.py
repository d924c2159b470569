"""The game experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain
from pltool._engine.game import (
    AnyLambdaPlayer,
    AnyThetaPlayer,
    Game,
    GameSetup,
    Order,
    pair,
)
from pltool._engine.game.analysis import analyse
from pltool._engine.game.loop import run_game
from pltool._engine.game.user_players import UserLambdaPlayer, UserThetaPlayer
from pltool._engine.problems import AnyProblem, Lens
from pltool._engine.problems.user_problem import UserProblem
from pltool._labs.common.lab import Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
    unused_axes,
)
from pltool._labs.game.outcome import game_outcome
from pltool._labs.game.posing import ProblemExperiment


@component
class GameExperiment(ProblemExperiment):
    title: ClassVar[str] = "Game"
    about: ClassVar[str] = "θ descends and λ weighs the constraints, on your own problem too."
    panels: ClassVar[str] = (
        "theta algorithm lambda matrix multipliers calls gap violation regret drift shrinking "
        "theta_regret nash_gap central_path proof proof_bounds"
    )

    lab: Literal["game"] = "game"
    problem: AnyProblem = parameter(
        Lens(),
        "Function",
        "What to minimize, and under which constraints.",
        first=True,
        resets=("domain", "start", "axes", "theta_player", "lambda_player"),
        from_python=UserProblem.of,
    )
    lambda_player: AnyLambdaPlayer | None = parameter(
        None,
        "λ-player",
        "How the weights on the constraints are learned.",
        resets=("theta_player",),
        from_python=UserLambdaPlayer.of,
    )
    epsilon: float = epsilon_parameter()
    rounds: int = rounds_parameter(300)
    axes: tuple[int, int] = axes_parameter()
    theta_player: AnyThetaPlayer | None = parameter(
        None, "θ-player", "How θ responds to each λ.", from_python=UserThetaPlayer.of
    )
    order: Order = parameter(
        "alternating",
        "Order of play",
        "Whether λ sees θ's move before it moves, or both move at once.",
        labels={"alternating": "θ, then λ", "simultaneous": "both at once"},
    )
    start: Vector | None = start_parameter()
    domain: AnyDomain | None = domain_parameter()
    given: Given = given_parameter()

    def __post_init__(self) -> None:
        self._settle(theta_player=self.game.theta_player, lambda_player=self.game.lambda_player)

    @cached_property
    def game(self) -> Game:
        setup = GameSetup(self.posed, self.rounds, self.epsilon, self.seed, self.given, self.order)
        return pair(setup, self.problem.users_own, self.theta_player, self.lambda_player)

    def unused(self) -> Mapping[str, str]:
        unused = unused_axes(self.posed.dimension)
        if not self.game.theta_player.certifies:
            unused["epsilon"] = ""
        if (player := self.game.lambda_player).looks_ahead:
            unused["order"] = f"With {player.kind}, both players always move at once."
        return unused

    def compute(self, progress: Progress) -> Outcome:
        (analysis,) = analyse([self.game], [run_game(*self.game, progress)])
        return game_outcome(analysis, self.notices)
