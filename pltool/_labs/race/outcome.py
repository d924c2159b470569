"""The entrants' games, with their figures side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.arrival import RACE_ACCURACY, arrival_of
from pltool._labs.common.lab import Note, Outcome, Report
from pltool._labs.common.prose import literal, math, table
from pltool._labs.common.statement import goal_markdown
from pltool._labs.game.notes import ESTIMATES
from pltool._labs.game.outcome import GameOutcome, game_outcome
from pltool._labs.race.entrants import EntrantRun, entrant_names
from pltool._labs.race.scene import race_scene
from pltool._labs.race.standings import Standings
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class RaceOutcome(Outcome):
    outcomes: Mapping[str, Outcome]
    """Of every entrant by name. The standings leave out any that could not play a round."""
    standings: Standings

    @cached_property
    def report(self) -> Report:
        return _report(self.outcomes, self.standings)

    def trace(self) -> dict[str, Numbers]:
        traces = [
            {"player": np.full(run.analysis.rounds, run.name), **run.outcome.trace()}
            for run in self.standings.runs
        ]
        shared = [name for name in traces[0] if all(name in trace for trace in traces)]
        return {name: np.concatenate([trace[name] for trace in traces]) for name in shared}

    def details(self) -> dict[str, Any]:
        standings = self.standings
        players = [
            {
                "name": run.name,
                "status": run.outcome.report.status,
                "message": run.outcome.report.message,
                "arrival": arrival._asdict() if (arrival := arrival_of(run.analysis)) else None,
                **run.outcome.details(),
            }
            for run in self.standings.runs
        ]
        optimum = standings.pictured.problem.goal.sign * standings.optimum + 0.0
        return {
            "proof": players[0]["proof"],
            "optimum": None if np.isnan(optimum) else optimum,
            "winner": standings.winner.name if standings.winner else None,
            "players": players,
        }

    def scene(self, experiment: Any) -> Scene:
        return race_scene(self.standings, experiment)

    def notes(self) -> list[Note]:
        header = ["Player", "Arrives in round", "Calls to arrive", "Last gap", "Last violation"]
        header += ["Shrunk gap", "Shrunk violation", "Multipliers", "Swap regret", "All calls"]
        problem = self.standings.pictured.problem
        statement = goal_markdown(problem)
        if problem.constraints:
            constraints = ", ".join(math(each.latex) for each in problem.constraints)
            statement += f", subject to {constraints}"
        terms = (
            "A gap is how far the objective falls short of the optimum. A player has arrived once "
            f"its gap and violation stay under {RACE_ACCURACY:g}, scaled for a function in very "
            "large or small units. The winner needs the fewest gradient calls to arrive. "
            "Multipliers that have not settled are averaged over the last tenth of the rounds."
        )
        if not problem.functions.batched:
            terms += f" {ESTIMATES}"
        figures = table(header, map(self._row, self.standings.runs))
        return [Note("Final figures", f"{statement}.\n\n{figures}\n\n{terms}")]

    def _row(self, run: EntrantRun) -> list[str]:
        analysis, optimum = run.analysis, self.standings.optimum
        partner = analysis.game.theta_player.name
        row = [f"**{literal(run.name)}**"]
        if partner not in run.name:
            row[0] += f" with {literal(partner)}"
        arrival = arrival_of(analysis)
        row += [f"{arrival.round:,}", f"{arrival.calls:,}"] if arrival else ["not yet", ""]
        for solution in (analysis.solutions.last, analysis.solutions.shrunk):
            row += [
                format_number(solution.objective - optimum, 2),
                format_number(solution.max_violation, 2),
            ]
        multipliers = analysis.problem.per_constraint(analysis.iterates.multipliers)
        listed = "; ".join(format_number(multiplier, 3) for multiplier in multipliers)
        return [
            *row,
            "none exist" if analysis.references.missing_multipliers else listed,
            format_number(analysis.guarantee.regrets.swap[-1], 2),
            f"{analysis.history.calls.sum():,}",
        ]


def race_outcome(analyses: Sequence[Analysis], notices: Sequence[str]) -> Outcome:
    outcomes = [game_outcome(analysis, notices) for analysis in analyses]
    named = dict(zip(entrant_names([each.game for each in analyses]), outcomes, strict=True))
    runs = [
        EntrantRun(name, f"player{index}", outcome)
        for index, (name, outcome) in enumerate(named.items())
        if isinstance(outcome, GameOutcome)
    ]
    return RaceOutcome(named, Standings(runs)) if runs else outcomes[0]


def _report(named: Mapping[str, Outcome], standings: Standings) -> Report:
    outcomes = list(named.values())
    checks = [
        replace(check, name=f"{name}: {check.name}", claim=f"{name}: {check.claim}")
        for name, outcome in named.items()
        for check in outcome.report.checks
        if check.verdict != "not applicable"
    ]
    warnings = list(dict.fromkeys(each for outcome in outcomes for each in outcome.report.warnings))
    status, message = outcomes[0].report.status, outcomes[0].report.message
    if any(outcome.report.status == "completed" for outcome in outcomes):
        status = "completed"
    elif standings.runs[0].analysis.references.proved == "unbounded":
        # That says more than where the first player stumbled.
        status = "unbounded"
    if status == "completed":
        message = standings.message()
        warnings += [
            f"Player “{name}” ended as {outcome.report.status}. {outcome.report.message}"
            for name, outcome in named.items()
            if outcome.report.status != "completed"
        ]
    return Report(status, message, warnings, checks)
