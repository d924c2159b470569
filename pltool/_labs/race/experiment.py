"""The race experiment: one game for each entrant, on the same problem."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter, same_parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain
from pltool._engine.game import AnyLambdaPlayer, AnyThetaPlayer, Order, SwapRegret, WarmStart
from pltool._engine.game.lambda_players.ascent import Ascent
from pltool._engine.problems import AnyProblem, Lens
from pltool._labs.common.lab import Experiment, Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.common.space import axes_parameter, domain_parameter, start_parameter, unused_axes
from pltool._labs.common.statement import problem_lines
from pltool._labs.game.experiment import Game
from pltool._labs.race.outcome import race

MAX_ENTRANTS = 4


@component
class Entrant:
    title: ClassVar[str] = "Player"
    lambda_player: AnyLambdaPlayer | None = same_parameter(Game, "lambda_player")
    theta_player: AnyThetaPlayer | None = same_parameter(Game, "theta_player")
    order: Order = same_parameter(Game, "order")


@component
class Race(Experiment):
    title: ClassVar[str] = "Race"
    about: ClassVar[str] = (
        "Up to four rules for λ on one problem: which oscillate, and which settle."
    )
    place: ClassVar[int] = 1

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
    )
    epsilon: float = epsilon_parameter()
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    domain: AnyDomain | None = domain_parameter()

    def __post_init__(self) -> None:
        if not self.players:
            raise FieldError("players", "a race needs at least one player. Add one.")
        games = self.games
        entrants = tuple(
            Entrant(
                lambda_player=game.lambda_player, theta_player=game.theta_player, order=game.order
            )
            for game in games
        )
        self._settle(players=entrants, domain=games[0].domain, start=games[0].start)

    @cached_property
    def games(self) -> list[Game]:
        names = "seed", "problem", "epsilon", "rounds", "axes", "start", "domain"
        common = {name: getattr(self, name) for name in names}
        games = []
        for index, entrant in enumerate(self.players):
            try:
                games.append(Game(**common, **vars(entrant)))
            except FieldError as error:
                own = error.field.partition(".")[0] in vars(entrant)
                raise FieldError(f"players.{index}." * own + error.field, error.problem) from None
        return games

    def unused(self) -> Mapping[str, str]:
        warm = any(isinstance(entrant.theta_player, WarmStart) for entrant in self.players)
        return unused_axes(len(self.start or ())) | ({} if warm else {"epsilon": ""})

    def statement(self) -> list[str]:
        return problem_lines(self.games[0].match.setup.problem)

    def compute(self, progress: Progress) -> Outcome:
        return race([game.match for game in self.games], progress)
