"""Computing a game experiment, and its outputs."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress
from pltool._engine.game.loop import play
from pltool._engine.problems import Problem
from pltool._labs.common.calls import totals
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.checks import game_checks
from pltool._labs.game.diagnosis import diagnose, failure, warnings
from pltool._labs.game.match import Match
from pltool._labs.game.notes import game_notes
from pltool._labs.game.scene import game_scene
from pltool._scene import Scene
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class GameOutcome(Outcome):
    report: Report
    analysis: Analysis

    def trace(self) -> dict[str, Numbers]:
        return _trace(self.analysis)

    def details(self) -> dict[str, Any]:
        analysis = self.analysis
        optimum, warm = analysis.reference.optimum, analysis.certified
        sign, rows = analysis.problem.goal.sign, analysis.problem.rows()
        # Short of the optimum, θ is often a little past a constraint that holds it back.
        active = analysis.active if self.report.status == "diverged" else analysis.kkt.active
        return {
            "swap_regret": analysis.guarantee.regrets.swap[-1],
            "multipliers": analysis.problem.per_constraint(analysis.multipliers),
            "active": [bool(active[each].any()) for each in rows],
            "violated": [bool(analysis.violated[each].any()) for each in rows],
            "domain_binds": analysis.domain_binds,
            "kkt_residual": analysis.kkt.residual,
            "theta_regret": analysis.external_regret[-1],
            "nash_gap": analysis.saddle.gap[-1] if analysis.saddle else None,
            "solutions": {
                name: solution.summary(sign)
                for name, solution in analysis.solutions.named().items()
            },
            "reference": optimum.summary(sign) if optimum else None,
            "slsqp": slsqp.summary(sign) if (slsqp := analysis.slsqp) else None,
            "least_violation": analysis.reference.least_violation or None,
            "calls": totals(analysis.counts),
            "lambda_step": analysis.step,
            "drift_cap": analysis.drift_cap,
            "constants": analysis.constants.summary() if warm else None,
        }

    def scene(self, experiment: Any) -> Scene:
        return game_scene(self.analysis, experiment.problem.shapes, experiment.axes)

    def notes(self) -> list[Note]:
        return game_notes(self.analysis)


def _trace(analysis: Analysis) -> dict[str, Numbers]:
    played = analysis.play
    trace = {
        "round": np.arange(1, analysis.rounds + 1),
        **columns("theta", played.points),
        **columns("lambda", played.weights, first=0),
        **columns("g", analysis.problem.as_written(played.values), first=0),
        "calls": played.calls,
    }
    if analysis.bounded and analysis.rounds:
        trace["drift"] = analysis.drifts
    if np.isfinite(played.budgets).any():
        trace["budget"] = played.budgets.astype(int) if analysis.certified else played.budgets
    return trace


def _objective(problem: Problem, points: Array) -> Array:
    return problem.functions.values(points) @ np.eye(problem.count)[0]


def run_game(match: Match, progress: Progress) -> Outcome:
    analysis = Analysis(match, play(match.setup, match.theta_player, match.lambda_player, progress))
    if analysis.rounds == 0:
        problem = analysis.problem
        return Halted(
            Report(analysis.play.ending, failure(analysis), match.notices),
            partial(_objective, problem),
            problem.domain,
            problem.start,
            list(_trace(analysis)),
            ["swap_regret", "multipliers", "solutions"],
        )
    return GameOutcome(
        Report(*diagnose(analysis), warnings(analysis), game_checks(analysis)), analysis
    )
