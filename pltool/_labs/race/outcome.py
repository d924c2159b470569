"""Playing every entrant's game, and setting their figures side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.core.progress import Progress, stage
from pltool._engine.solution.reference import merit
from pltool._labs.common.lab import Note, Outcome, Report, Status
from pltool._labs.common.prose import literal, math, table
from pltool._labs.common.statement import goal_markdown
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import GameOutcome, run_game
from pltool._labs.race.lanes import Lane, names_of
from pltool._labs.race.scene import race_scene
from pltool._labs.race.standings import ACCURACY, Standings
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class RaceOutcome(Outcome):
    report: Report
    standings: Standings

    @property
    def lanes(self) -> Sequence[Lane]:
        return self.standings.lanes

    def trace(self) -> dict[str, Numbers]:
        traces = [
            {"player": np.full(lane.outcome.analysis.rounds, lane.name), **lane.outcome.trace()}
            for lane in self.lanes
        ]
        shared = [name for name in traces[0] if all(name in trace for trace in traces)]
        return {name: np.concatenate([trace[name] for trace in traces]) for name in shared}

    def details(self) -> dict[str, Any]:
        standings = self.standings
        players = [
            {
                "name": lane.name,
                "status": lane.outcome.report.status,
                "message": lane.outcome.report.message,
                "arrival": arrival._asdict() if (arrival := standings.arrival(lane)) else None,
                **lane.outcome.details(),
            }
            for lane in self.lanes
        ]
        optimum = standings.judge.problem.goal.sign * standings.optimum + 0.0
        return {
            "optimum": None if np.isnan(optimum) else optimum,
            "winner": standings.winner.name if standings.winner else None,
            "players": players,
        }

    def scene(self, experiment: Any) -> Scene:
        return race_scene(self.standings, experiment)

    def notes(self) -> list[Note]:
        header = ["Player", "Arrives in round", "Calls to arrive", "Last gap", "Last violation"]
        header += ["Shrunk gap", "Shrunk violation", "Multipliers", "Swap regret", "All calls"]
        problem = self.standings.judge.problem
        statement = goal_markdown(problem)
        if problem.constraints:
            constraints = ", ".join(math(each.latex) for each in problem.constraints)
            statement += f", subject to {constraints}"
        terms = (
            "A gap is how far the objective falls short of the optimum. A player has arrived once "
            f"its gap and violation stay under {ACCURACY:g}, scaled for a function in very large "
            "or small units. The winner needs the fewest gradient calls to arrive."
        )
        figures = table(header, map(self._row, self.lanes))
        return [Note("Final figures", f"{statement}.\n\n{figures}\n\n{terms}")]

    def _row(self, lane: Lane) -> list[str]:
        analysis, optimum = lane.outcome.analysis, self.standings.optimum
        row = [f"**{literal(lane.name)}** with {analysis.match.theta_player.title.lower()}"]
        arrival = self.standings.arrival(lane)
        row += [f"{arrival.round:,}", f"{arrival.calls:,}"] if arrival else ["not yet", ""]
        for solution in (analysis.solutions.last, analysis.solutions.shrunk):
            row += [
                format_number(solution.objective - optimum, 2),
                format_number(solution.max_violation, 2),
            ]
        multipliers = analysis.problem.per_constraint(analysis.multipliers)
        return [
            *row,
            ", ".join(format_number(multiplier, 3) for multiplier in multipliers),
            format_number(analysis.guarantee.regrets.swap[-1], 2),
            f"{analysis.play.calls.sum():,}",
        ]


def race(matches: Sequence[Match], progress: Progress) -> Outcome:
    outcomes = [
        run_game(match, stage(progress, index, len(matches))) for index, match in enumerate(matches)
    ]
    named = list(zip(names_of(matches), outcomes, strict=True))
    lanes = [
        Lane(name, f"player{index}", outcome)
        for index, (name, outcome) in enumerate(named)
        if isinstance(outcome, GameOutcome)
    ]
    if not lanes:
        return outcomes[0]
    judge = min((lane.outcome.analysis for lane in lanes), key=_reference_merit)
    standings = Standings(lanes, judge)
    checks = [
        replace(check, name=f"{name}: {check.name}", claim=f"{name}: {check.claim}")
        for name, outcome in named
        for check in outcome.report.checks
        if check.verdict != "not applicable"
    ]
    warnings = list(dict.fromkeys(each for outcome in outcomes for each in outcome.report.warnings))
    statuses = {outcome.report.status for outcome in outcomes}
    status: Status = "completed" if "completed" in statuses else outcomes[0].report.status
    if status == "completed":
        message = standings.message()
        warnings += [
            f"Player “{name}” ended as {outcome.report.status}. {outcome.report.message}"
            for name, outcome in named
            if outcome.report.status != "completed"
        ]
    else:
        message = outcomes[0].report.message
    return RaceOutcome(Report(status, message, warnings, checks), standings)


def _reference_merit(analysis: Analysis) -> float:
    if analysis.reference.unbounded_below:
        return -np.inf
    optimum = analysis.reference.optimum
    return merit(analysis.problem, optimum) if optimum else np.inf
