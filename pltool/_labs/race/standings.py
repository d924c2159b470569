"""Who arrived, when and at what cost, and what kept the others away."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.text import format_point
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.arrival import (
    Arrival,
    arrival_of,
    is_near_at_end,
    largest_errors,
    race_units,
)
from pltool._labs.common.proof import unattained_sentence
from pltool._labs.game.diagnosis import binding
from pltool._labs.race.entrants import EntrantRun
from pltool._scene import format_number


@dataclass(frozen=True)
class Standings:
    runs: Sequence[EntrantRun]

    @cached_property
    def pictured(self) -> Analysis:
        """The game that frames the picture. All have the same problem and reference."""
        return min(self.runs, key=lambda each: each.outcome.status != "completed").analysis

    @property
    def optimum(self) -> float:
        """Of g_0. NaN if none is known."""
        optimum = self.pictured.reference.optimum
        return optimum.objective if optimum else np.nan

    @cached_property
    def arrivals(self) -> list[tuple[EntrantRun, Arrival]]:
        """The cheapest first."""
        found = [(run, arrival) for run in self.runs if (arrival := arrival_of(run.analysis))]
        return sorted(found, key=lambda each: each[1])

    @property
    def winner(self) -> EntrantRun | None:
        """None if no one arrived, or if the first two tied."""
        best = [run for run, arrival in self.arrivals if arrival == self.arrivals[0][1]]
        return best[0] if len(best) == 1 else None

    def message(self) -> str:
        arrived = [run.name for run, _ in self.arrivals]
        others = [run for run in self.runs if run.name not in arrived]
        sentences = [self._optimum_sentence(), self._ranking()]
        sentences += [f"“{run.name}” {self._shortfall(run)}." for run in others]
        return " ".join(filter(None, [*sentences, binding(self.pictured)]))

    def _optimum_sentence(self) -> str:
        reference, problem = self.pictured.reference, self.pictured.problem
        goal = problem.goal
        if reference.optimum is None:
            return f"No {goal.extremum} was found to race to."
        if proof := self.pictured.references.unattained:
            return unattained_sentence(proof, self.optimum, goal.sign)
        rounding = 1e-9 * race_units(problem, reference.optimum)[0]
        value = goal.sign * self.optimum if abs(self.optimum) > rounding else 0.0
        where = "for a mixture"
        if reference.point:
            where = f"at {format_point(reference.point.points[0], origin=problem.start)}"
        name = goal.extremum if self.pictured.references.settled else "best value known"
        return f"The {name} is {format_number(value, 6)}, {where}."

    def _ranking(self) -> str:
        if not self.arrivals:
            return "" if np.isnan(self.optimum) else "No player has arrived there."
        (first, arrival), *rest = self.arrivals
        verb = "wins" if self.winner and len(self.runs) > 1 else "arrives"
        ranking = f"“{first.name}” {verb}, after {_effort(arrival)}."
        if rest:
            followers = [f"“{run.name}” after {_effort(later)}" for run, later in rest]
            openings = ("Then comes", "Then come") if self.winner else ("So does", "So do")
            ranking += f" {openings[len(rest) > 1]} {'; '.join(followers)}."
        return ranking

    def _shortfall(self, run: EntrantRun) -> str:
        analysis, status = run.analysis, run.outcome.status
        if status != "completed":
            return f"ended as {status}"
        miss = format_number(largest_errors(analysis)[analysis.rounds - 1], 2)
        if analysis.reference.optimum is None:
            return f"ends with a violation of {miss}"
        if analysis.iterates.swing_grows:
            return f"moves away: its swing grows, and it ends {miss} off"
        if analysis.iterates.swing_widths is not None:
            return f"keeps swinging, and ends {miss} off"
        if is_near_at_end(analysis):
            return f"ends only {miss} off, but came that near too late to count"
        return f"is still {miss} off"


def _effort(arrival: Arrival) -> str:
    return f"{counted(arrival.calls, 'gradient call')} (round {arrival.round:,})"
