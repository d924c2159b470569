"""The game experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain
from pltool._engine.game import (
    AnyLambdaPlayer,
    AnyThetaPlayer,
    GameSetup,
    Order,
    WarmStart,
    pair,
)
from pltool._engine.game.loop import most_rounds
from pltool._engine.problems import AnyProblem, Lens, TypedProblem
from pltool._labs.common.lab import Experiment, Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.common.space import (
    axes_parameter,
    check_axes,
    domain_parameter,
    given_parameter,
    settle_space,
    start_notices,
    start_parameter,
    unused_axes,
)
from pltool._labs.common.statement import problem_lines
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import run_game


@component
class Game(Experiment):
    title: ClassVar[str] = "Game"
    about: ClassVar[str] = "θ descends, λ weighs the constraints, and their mixture is the answer."
    place: ClassVar[int] = 1

    lab: Literal["game"] = "game"
    problem: AnyProblem = parameter(
        Lens(),
        "Function",
        "What to minimize, and under which constraints.",
        first=True,
        resets=("domain", "start", "axes", "theta_player", "lambda_player"),
    )
    lambda_player: AnyLambdaPlayer | None = parameter(
        None,
        "λ-player",
        "How the weights on the constraints are learned.",
        resets=("theta_player",),
    )
    epsilon: float = epsilon_parameter()
    rounds: int = rounds_parameter(300)
    axes: tuple[int, int] = axes_parameter()
    theta_player: AnyThetaPlayer | None = parameter(None, "θ-player", "How θ answers each λ.")
    order: Order = parameter(
        "alternating",
        "Order of play",
        "Whether λ sees θ's answer before it moves, or both move at once.",
        labels={"alternating": "θ, then λ", "simultaneous": "both at once"},
    )
    start: Vector | None = start_parameter()
    domain: AnyDomain | None = domain_parameter()
    given: Given = given_parameter()

    def __post_init__(self) -> None:
        match = self.match
        problem = match.setup.problem
        check_axes(self.axes, problem.dimension)
        if self.rounds > (most := most_rounds(problem.count)):
            raise FieldError(
                "rounds", f"the limit with this many constraints is {most:,}. Lower it."
            )
        self._settle(theta_player=match.theta_player, lambda_player=match.lambda_player)

    @cached_property
    def match(self) -> Match:
        statement = self.problem
        domain, start = settle_space(
            self.domain, self.start, statement.natural_dimension, statement.default_domain
        )
        self._settle(domain=domain, start=start)
        problem = statement.on(domain, domain.project(np.array(start, dtype=float)))
        typed = isinstance(statement, TypedProblem)
        setup = GameSetup(problem, self.rounds, self.epsilon, self.seed, self.given, self.order)
        players = pair(setup, typed, self.theta_player, self.lambda_player)
        return Match(setup, *players, notices=tuple(start_notices(domain, start)))

    def unused(self) -> Mapping[str, str]:
        unused = unused_axes(self.match.setup.problem.dimension)
        if not isinstance(self.theta_player, WarmStart):
            unused["epsilon"] = ""
        if self.match.lambda_player.looks_ahead:
            unused["order"] = "With extragradient, both players always move at once."
        return unused

    def statement(self) -> list[str]:
        return problem_lines(self.match.setup.problem)

    def compute(self, progress: Progress) -> Outcome:
        return run_game(self.match, progress)
