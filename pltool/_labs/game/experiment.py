"""The game experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.arrays import Vector
from pltool._engine.constants import Given
from pltool._engine.domains import AnyDomain
from pltool._engine.errors import FieldError
from pltool._engine.game import most_rounds
from pltool._engine.lazy import cached_property
from pltool._engine.parameters import component, parameter
from pltool._engine.players import (
    AnyLambdaPlayer,
    AnyThetaPlayer,
    Arena,
    Order,
    WarmStart,
    pair,
)
from pltool._engine.problems import AnyProblem, Lens, TypedProblem
from pltool._engine.progress import Progress
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import referee
from pltool._labs.lab import Experiment, Outcome, epsilon_parameter, rounds_parameter
from pltool._labs.space import (
    axes_parameter,
    check_axes,
    domain_parameter,
    given_parameter,
    settle_space,
    start_notices,
    start_parameter,
    unused_axes,
)
from pltool._labs.statement import problem_lines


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
        problem = match.arena.problem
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
        arena = Arena(problem, self.rounds, self.epsilon, self.seed, self.given, self.order)
        players = pair(arena, typed, self.theta_player, self.lambda_player)
        return Match(arena, *players, notices=tuple(start_notices(domain, start)))

    def unused(self) -> Mapping[str, str]:
        unused = unused_axes(self.match.arena.problem.dimension)
        if not isinstance(self.theta_player, WarmStart):
            unused["epsilon"] = ""
        if self.match.lambda_player.looks_ahead:
            unused["order"] = "With extragradient, both players always move at once."
        return unused

    def statement(self) -> list[str]:
        return problem_lines(self.match.arena.problem)

    def compute(self, progress: Progress) -> Outcome:
        return referee(self.match, progress)
