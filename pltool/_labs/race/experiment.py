"""The race experiment: one game for each entrant, on the same problem."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter, same_parameter
from pltool._engine.core.progress import Progress, stage
from pltool._engine.domains import AnyDomain
from pltool._engine.game import (
    AnyLambdaPlayer,
    AnyThetaPlayer,
    Game,
    GameSetup,
    Order,
    SwapRegret,
    pair,
)
from pltool._engine.game.analysis import analyse
from pltool._engine.game.lambda_players.ascent import Ascent
from pltool._engine.game.loop import run_game
from pltool._engine.problems import AnyProblem, Lens
from pltool._engine.problems.user_problem import UserProblem
from pltool._labs.common.lab import Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.common.space import axes_parameter, domain_parameter, start_parameter, unused_axes
from pltool._labs.game.experiment import GameExperiment
from pltool._labs.game.posing import ProblemExperiment
from pltool._labs.race.outcome import race_outcome

MAX_ENTRANTS = 4


@component
class Entrant:
    title: ClassVar[str] = "Player"
    lambda_player: AnyLambdaPlayer | None = same_parameter(GameExperiment, "lambda_player")
    theta_player: AnyThetaPlayer | None = same_parameter(GameExperiment, "theta_player")
    order: Order = same_parameter(GameExperiment, "order")


@component
class Race(ProblemExperiment):
    title: ClassVar[str] = "Race"
    about: ClassVar[str] = (
        "Up to four rules for λ on one problem: which oscillate, and which settle."
    )
    panels: ClassVar[str] = "theta multipliers violation gap"

    lab: Literal["race"] = "race"
    players: tuple[Entrant, ...] = parameter(
        (Entrant(lambda_player=SwapRegret()), Entrant(lambda_player=Ascent())),
        "Players",
        "Each is a λ-player with its θ-player.",
        longest=MAX_ENTRANTS,
        first=True,
    )
    picture: Literal["paths", "phase"] = parameter(
        "paths",
        "Show",
        "θ's path, or a multiplier against its constraint, where oscillation is a loop.",
        first=True,
        view=True,
    )
    against: Literal["rounds", "calls"] = parameter(
        "rounds",
        "Plot against",
        "Rounds, or the gradient calls that they cost.",
        first=True,
        view=True,
    )
    rounds: int = rounds_parameter(300)
    problem: AnyProblem = parameter(
        Lens(),
        "Function",
        "What to minimize, and under which constraints.",
        first=True,
        resets=("domain", "start", "axes"),
        from_python=UserProblem.of,
    )
    epsilon: float = epsilon_parameter()
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    domain: AnyDomain | None = domain_parameter()

    def __post_init__(self) -> None:
        if not self.players:
            raise FieldError("players", "a race needs at least one player. Add one.")
        entrants = tuple(
            Entrant(lambda_player=lambda_player, theta_player=theta_player, order=setup.order)
            for setup, theta_player, lambda_player in self.games
        )
        self._settle(players=entrants)

    @cached_property
    def games(self) -> list[Game]:
        games = []
        for index, entrant in enumerate(self.players):
            setup = GameSetup(self.posed, self.rounds, self.epsilon, self.seed, order=entrant.order)
            with _blamed_on_entrant(index):
                players = entrant.theta_player, entrant.lambda_player
                games.append(pair(setup, self.problem.users_own, *players))
        return games

    def unused(self) -> Mapping[str, str]:
        certifies = any(game.theta_player.certifies for game in self.games)
        return unused_axes(self.posed.dimension) | ({} if certifies else {"epsilon": ""})

    def compute(self, progress: Progress) -> Outcome:
        histories = []
        for index, game in enumerate(self.games):
            with _blamed_on_entrant(index):
                histories.append(run_game(*game, stage(progress, index, len(self.games))))
        return race_outcome(analyse(self.games, histories), self.notices)


@contextmanager
def _blamed_on_entrant(index: int) -> Iterator[None]:
    try:
        yield
    except FieldError as error:
        if error.field.partition(".")[0] not in vars(Entrant()):
            raise
        raise FieldError(f"players.{index}.{error.field}", error.problem) from error.__cause__
