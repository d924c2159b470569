"""From an experiment's keys to its problem, for the labs that play games."""

from typing import TYPE_CHECKING

import numpy as np

from pltool._engine.core.arrays import Vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import AnyDomain, Domain
from pltool._engine.game.loop import most_rounds
from pltool._engine.problems import AnyProblem, Problem
from pltool._labs.common.lab import Experiment
from pltool._labs.common.space import check_axes, settle_space, start_notices
from pltool._labs.common.statement import problem_lines


class ProblemExperiment(Experiment):
    if TYPE_CHECKING:  # each lab declares these itself, in the order of its sidebar
        problem: AnyProblem
        domain: AnyDomain | None
        start: Vector | None
        axes: tuple[int, int]
        rounds: int

    @cached_property
    def _space(self) -> tuple[Domain, Vector]:
        statement = self.problem
        if own := statement.own_space(self.domain, self.start):
            return own
        domain, start = settle_space(
            self.domain, self.start, statement.natural_dimension, statement.default_domain
        )
        self._settle(domain=domain, start=start)
        return domain, start

    @cached_property
    def posed(self) -> Problem:
        domain, start = self._space
        problem = self.problem.on(domain, domain.project(np.array(start, dtype=float)))
        check_axes(self.axes, problem.dimension)
        if self.rounds > (most := most_rounds(problem.count)):
            raise FieldError(
                "rounds", f"the limit with this many constraints is {most:,}. Lower it."
            )
        return problem

    @property
    def notices(self) -> list[str]:
        return start_notices(*self._space)

    def statement(self) -> list[str]:
        return problem_lines(self.posed)
