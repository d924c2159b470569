"""Who arrived, when and at what cost, and what kept the others away."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.lazy import cached_property
from pltool._labs.common.space import format_point
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.diagnosis import binding, growth, swing_widths
from pltool._labs.race.lanes import Lane
from pltool._scene import format_number

ACCURACY = 1e-3


class Arrival(NamedTuple):
    calls: int
    round: int


@dataclass(frozen=True)
class Standings:
    """To arrive is to come within `ACCURACY` of feasible and optimal, and to stay there."""

    lanes: Sequence[Lane]
    judge: Analysis
    """The game whose search found the best reference, which all are measured against."""

    @property
    def optimum(self) -> float:
        """Of g_0. NaN if none is known."""
        optimum = self.judge.reference.optimum
        return optimum.objective if optimum else np.nan

    @cached_property
    def _sizes(self) -> Array:
        """1 for each function, unless its units are so large or small that 1 would mean nothing."""
        units = self.judge.units
        if optimum := self.judge.reference.optimum:
            units = self.judge.problem.units(optimum.points[0])
        return np.clip(1, 1e-2 * units, 10 * units)

    def misses(self, lane: Lane) -> Array:
        """The larger of the violation and the gap, which is left out if no optimum is known."""
        return np.fmax(np.abs(lane.objective - self.optimum), lane.violation)

    def arrival(self, lane: Lane) -> Arrival | None:
        errors = lane.padded(lane.outcome.analysis.play.values)
        errors[:, 0] = np.abs(errors[:, 0] - self.optimum)
        away = np.flatnonzero(~np.all(errors <= ACCURACY * self._sizes, axis=1))
        first = int(away[-1]) + 1 if len(away) else 0
        # A swing passes through the optimum too, so the very last rounds alone prove nothing.
        if first >= len(errors) - min(len(errors) // 20, 10):
            return None
        return Arrival(int(lane.calls[first]), first + 1)

    @cached_property
    def arrivals(self) -> list[tuple[Lane, Arrival]]:
        """The cheapest first."""
        found = [(lane, arrival) for lane in self.lanes if (arrival := self.arrival(lane))]
        return sorted(found, key=lambda each: each[1])

    @property
    def winner(self) -> Lane | None:
        """None if no one arrived, or if the first two tied."""
        best = [lane for lane, arrival in self.arrivals if arrival == self.arrivals[0][1]]
        return best[0] if len(best) == 1 else None

    def message(self) -> str:
        arrived = [lane.name for lane, _ in self.arrivals]
        others = [lane for lane in self.lanes if lane.name not in arrived]
        sentences = [self._optimum_sentence(), self._ranking()]
        sentences += [f"“{lane.name}” {self.shortfall(lane)}." for lane in others]
        return " ".join(filter(None, [*sentences, binding(self.judge)]))

    def _optimum_sentence(self) -> str:
        reference, goal = self.judge.reference, self.judge.problem.goal
        if reference.optimum is None:
            return f"No {goal.extremum} was found to race to."
        value = goal.sign * self.optimum * (abs(self.optimum) > 1e-9 * self._sizes[0])
        where = "for a mixture"
        if reference.point:
            where = f"at {format_point(reference.point.points[0], origin=self.judge.problem.start)}"
        return f"The {goal.extremum} found is {format_number(value, 6)}, {where}."

    def _ranking(self) -> str:
        if not self.arrivals:
            return "" if np.isnan(self.optimum) else "No player has arrived there."
        (first, cost), *rest = self.arrivals
        verb = "wins" if self.winner and len(self.lanes) > 1 else "arrives"
        ranking = f"“{first.name}” {verb}, after {_effort(cost)}."
        if rest:
            followers = [f"“{lane.name}” after {_effort(arrival)}" for lane, arrival in rest]
            ranking += f" {'Then come' if self.winner else 'So do'} {'; '.join(followers)}."
        return ranking

    def shortfall(self, lane: Lane) -> str:
        analysis, status = lane.outcome.analysis, lane.outcome.report.status
        if status != "completed":
            return f"ended as {status}"
        miss = format_number(self.misses(lane)[analysis.rounds - 1], 2)
        if growth(analysis):
            return f"moves away: its swing grows, and it ends {miss} off"
        if swing_widths(analysis.play.points) is not None:
            return f"keeps swinging, and ends {miss} off"
        return f"is still {miss} off"


def _effort(arrival: Arrival) -> str:
    calls = f"{arrival.calls:,} gradient call{'' if arrival.calls == 1 else 's'}"
    return f"{calls} (round {arrival.round:,})"
