"""Playing every entrant's game, and setting their figures side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.progress import Progress, stage
from pltool._engine.reference import merit
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.match import Match
from pltool._labs.game.outcome import Played, referee
from pltool._labs.lab import Note, Outcome, Report, Status
from pltool._labs.prose import literal, math, table
from pltool._labs.race.lanes import Lane, names_of
from pltool._labs.race.scene import race_scene
from pltool._scene import Scene, figure
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class Raced(Outcome):
    report: Report
    lanes: list[Lane]
    judge: Analysis
    """The game whose search found the best reference, which all are measured against."""

    @property
    def optimum(self) -> float:
        return _optimum(self.judge)

    def trace(self) -> dict[str, Numbers]:
        traces = [
            {"player": np.full(lane.outcome.analysis.rounds, lane.name), **lane.outcome.trace()}
            for lane in self.lanes
        ]
        shared = [name for name in traces[0] if all(name in trace for trace in traces)]
        return {name: np.concatenate([trace[name] for trace in traces]) for name in shared}

    def details(self) -> dict[str, Any]:
        players = [
            {
                "name": lane.name,
                "status": lane.outcome.report.status,
                "message": lane.outcome.report.message,
                **lane.outcome.details(),
            }
            for lane in self.lanes
        ]
        return {"optimum": None if np.isnan(self.optimum) else self.optimum, "players": players}

    def scene(self, experiment: Any) -> Scene:
        return race_scene(self.lanes, self.judge, self.optimum, experiment)

    def notes(self) -> list[Note]:
        header = ["Player", "Last gap", "Last violation", "Shrunk gap", "Shrunk violation"]
        header += ["Multipliers", "Swap regret", "Gradient calls"]
        problem = self.judge.problem
        statement = f"Minimize {math(problem.objective_latex)}"
        if problem.constraints:
            statement += " subject to " + ", ".join(
                math(each.latex) for each in problem.constraints
            )
        figures = table(header, map(self._row, self.lanes))
        return [Note("Final figures", f"{statement}. A gap is g₀ less the optimum.\n\n{figures}")]

    def _row(self, lane: Lane) -> list[str]:
        analysis = lane.outcome.analysis
        row = [f"**{literal(lane.name)}** with {analysis.match.theta_player.title.lower()}"]
        for solution in (analysis.solutions.last, analysis.solutions.shrunk):
            row += [figure(solution.objective - self.optimum, 2), figure(solution.max_violation, 2)]
        multipliers = analysis.problem.per_constraint(analysis.multipliers)
        return [
            *row,
            ", ".join(figure(multiplier, 3) for multiplier in multipliers),
            figure(analysis.guarantee.regrets.swap[-1], 2),
            f"{analysis.play.calls.sum():,}",
        ]


def race(matches: Sequence[Match], progress: Progress) -> Outcome:
    outcomes = [
        referee(match, stage(progress, index, len(matches))) for index, match in enumerate(matches)
    ]
    named = list(zip(names_of(matches), outcomes, strict=True))
    lanes = [
        Lane(name, f"player{index}", outcome)
        for index, (name, outcome) in enumerate(named)
        if isinstance(outcome, Played)
    ]
    if not lanes:
        return outcomes[0]
    judge = min((lane.outcome.analysis for lane in lanes), key=_reference_merit)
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
        message = _leader(lanes, _optimum(judge))
        warnings += [
            f"Player “{name}” ended as {outcome.report.status}. {outcome.report.message}"
            for name, outcome in named
            if outcome.report.status != "completed"
        ]
    else:
        message = outcomes[0].report.message
    return Raced(Report(status, message, warnings, checks), lanes, judge)


def _optimum(analysis: Analysis) -> float:
    optimum = analysis.reference.optimum
    return optimum.objective if optimum else np.nan


def _reference_merit(analysis: Analysis) -> float:
    if analysis.reference.bottomless:
        return -np.inf
    optimum = analysis.reference.optimum
    return merit(analysis.problem, optimum) if optimum else np.inf


def _leader(lanes: list[Lane], optimum: float) -> str:
    def miss(lane: Lane) -> float:
        return float(lane.misses(optimum)[lane.outcome.analysis.rounds - 1])

    misses = "; ".join(f"{lane.name}, {figure(miss(lane), 2)}" for lane in sorted(lanes, key=miss))
    return f"On this problem, the last iterates miss feasibility or the optimum by: {misses}."
