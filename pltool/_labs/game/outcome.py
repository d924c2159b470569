"""Computing a game experiment, and its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.ending import Status
from pltool._engine.core.lazy import cached_property
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.convergence import ending_of
from pltool._engine.problems import Problem
from pltool._labs.common.calls import totals
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.proof import proof_summary
from pltool._labs.game.checks import game_checks
from pltool._labs.game.diagnosis import diagnose
from pltool._labs.game.notes import game_notes
from pltool._labs.game.scene import game_preview, game_scene
from pltool._labs.game.warnings import game_warnings
from pltool._scene import Scene
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class GameOutcome(Outcome):
    analysis: Analysis
    notices: Sequence[str]

    @cached_property
    def report(self) -> Report:
        analysis = self.analysis
        warnings = [*self.notices, *game_warnings(analysis)]
        return Report(*diagnose(analysis), warnings, game_checks(analysis))

    @cached_property
    def status(self) -> Status:
        """The report's, without the cost of its words and checks."""
        return ending_of(self.analysis).status

    def trace(self) -> dict[str, Numbers]:
        return _trace(self.analysis)

    def details(self) -> dict[str, Any]:
        analysis = self.analysis
        optimum, certified = analysis.reference.optimum, analysis.certified
        sign, rows = analysis.problem.goal.sign, analysis.problem.rows()
        # Short of the optimum, θ is often a little past a constraint that holds it back.
        active = (
            analysis.iterates.active
            if self.report.status == "diverged"
            else analysis.iterates.kkt.active
        )
        references, multipliers = analysis.references, analysis.iterates.multipliers
        return {
            "proof": references.proof
            and proof_summary(references.proof, references.best_value, sign),
            "swap_regret": analysis.guarantee.regrets.swap[-1],
            "multipliers": [None] * len(rows)
            if references.missing_multipliers
            else analysis.problem.per_constraint(multipliers),
            "active": [bool(active[each].any()) for each in rows],
            "violated": [bool(analysis.iterates.violated[each].any()) for each in rows],
            "domain_binds": analysis.references.domain_binds,
            "kkt_residual": analysis.iterates.kkt.residual,
            "theta_regret": analysis.theta_regret[-1],
            "nash_gap": analysis.saddle.gap[-1] if analysis.saddle else None,
            "solutions": {
                name: solution.summary(sign)
                for name, solution in analysis.solutions.named().items()
            },
            "reference": optimum.summary(sign) if optimum else None,
            "slsqp": slsqp.summary(sign) if (slsqp := analysis.references.slsqp) else None,
            "least_violation": (references.infeasible and analysis.reference.least_violation)
            or None,
            "calls": totals(analysis.counts),
            "lambda_step": analysis.lambda_step,
            "drift_cap": analysis.drift_cap,
            "constants": analysis.constants.summary() if certified else None,
        }

    def scene(self, experiment: Any) -> Scene:
        return game_scene(self.analysis, experiment.problem.shapes, experiment.axes)

    def preview(self, experiment: Any) -> Scene:
        return game_preview(self.analysis, experiment.problem.shapes, experiment.axes)

    def notes(self) -> list[Note]:
        return game_notes(self.analysis)


def _trace(analysis: Analysis) -> dict[str, Numbers]:
    history = analysis.history
    trace = {
        "round": np.arange(1, analysis.rounds + 1),
        **columns("theta", history.points),
        **columns("lambda", history.weights, first=0),
        **columns("g", analysis.problem.as_written(history.values), first=0),
        "calls": history.calls,
    }
    if analysis.problem.bounded and analysis.rounds:
        trace["drift"] = analysis.drifts
    if np.isfinite(history.budgets).any():
        trace["budget"] = history.budgets.astype(int) if analysis.certified else history.budgets
    return trace


def _objective(problem: Problem, points: Array) -> Array:
    return problem.functions.values(points) @ np.eye(problem.count)[0]


def game_outcome(analysis: Analysis, notices: Sequence[str]) -> Outcome:
    if analysis.rounds == 0:
        problem = analysis.problem
        return Halted(
            Report(*diagnose(analysis), notices),
            partial(_objective, problem),
            problem.domain,
            problem.start,
            list(_trace(analysis)),
            ["proof", "swap_regret", "multipliers", "solutions"],
            problem.names,
        )
    return GameOutcome(analysis, notices)
