"""What games are compared with. Those on one problem share one search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis.iterates import Iterates
from pltool._engine.problems import Problem
from pltool._engine.solution.kkt import domain_binds
from pltool._engine.solution.reference import Reference, find_reference
from pltool._engine.solution.second_opinion import slsqp
from pltool._engine.solution.solutions import Solution


@dataclass(frozen=True)
class References:
    problem: Problem
    runs: Sequence[Iterates]

    @cached_property
    def reference(self) -> Reference:
        if any(run.ran_away for run in self.runs):  # a search would only report where it gave up
            return Reference(None, unbounded_below=True)
        mixtures = [run.solutions.shrunk for run in self.runs]
        hints = [rows for each in mixtures for rows in (each.points, each.weights @ each.points)]
        best = np.vstack([run.solutions.best.points for run in self.runs])
        return find_reference(self.problem, best, np.vstack(hints))

    @cached_property
    def slsqp(self) -> Solution | None:
        starts = [self.problem.start, self.reference.found_from]
        starts += [run.solutions.best.points[0] for run in self.runs]
        return slsqp(self.problem, np.array([start for start in starts if start is not None]))

    @cached_property
    def domain_binds(self) -> bool:
        optimum = self.reference.optimum
        return optimum is not None and any(domain_binds(self.problem, at) for at in optimum.points)
