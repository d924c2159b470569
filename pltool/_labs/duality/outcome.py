"""Computing a duality experiment, and its outputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.ending import Status
from pltool._engine.core.lazy import cached_property
from pltool._engine.duality.analysis import Analysis
from pltool._engine.duality.dual_function import DualFunction
from pltool._engine.duality.findings import Findings
from pltool._engine.problems import Problem
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.proof import proof_summary
from pltool._labs.duality.answer import answer
from pltool._labs.duality.checks import duality_checks
from pltool._labs.duality.notes import duality_notes
from pltool._labs.duality.scene import duality_scene
from pltool._scene import Scene
from pltool._scene.marks import Numbers

_FIELDS = "primal", "dual", "gap", "dual_function", "multipliers", "prices", "proof"


@dataclass(frozen=True)
class DualityOutcome(Outcome):
    searched: Findings
    """Enough for a picture. `findings` has the proof at the held multipliers too."""
    function: DualFunction
    notices: Sequence[str]

    @cached_property
    def findings(self) -> Findings:
        with np.errstate(all="ignore"):
            return self.searched.proved(self.function)

    @cached_property
    def report(self) -> Report:
        found = self.findings
        endings: dict[float, Status] = {np.inf: "infeasible", -np.inf: "unbounded"}
        status = endings.get(found.primal.value, "completed")
        return Report(status, answer(found), self.notices, duality_checks(found))

    def trace(self) -> dict[str, Numbers]:
        found = self.findings
        if found.focus is None:
            return {"dual_function": np.empty(0)}
        sweep = found.focus.sweep
        return {
            **{
                f"lambda_{link.number}": sweep.multipliers[:, i]
                for i, link in enumerate(found.priced)
            },
            "dual_function": found.problem.goal.sign * sweep.values + 0.0,
            **columns("theta", sweep.points),
        }

    def details(self) -> dict[str, Any]:
        found = self.findings
        primal, dual, held, sign = found.primal, found.dual, found.held, found.problem.goal.sign
        return {
            "primal": {
                "value": sign * primal.value + 0.0,
                "point": primal.point,
                "proved": primal.proved,
            },
            "dual": {
                "value": sign * dual.value + 0.0,
                "attained": dual.multipliers is not None,
                "multipliers": dual.multipliers,
                "mixture": dual.mixture.summary(sign) if dual.mixture and found.gap else None,
                "proved": dual.proved,
            },
            "gap": found.gap,
            "dual_function": sign * held.value + 0.0,
            "held": {"multipliers": held.multipliers, "point": held.point, "proved": held.proved},
            "multipliers": found.multipliers,
            "prices": found.prices,
            "convex": found.convex,
            "slater": found.slater.holds,
            "proof": primal.proof
            and proof_summary(
                primal.proof, primal.value if primal.point is not None else np.inf, sign
            ),
        }

    def scene(self, experiment: Any) -> Scene:
        return duality_scene(self.findings, experiment)

    def preview(self, experiment: Any) -> Scene:
        return duality_scene(self.searched, experiment)

    def notes(self) -> list[Note]:
        return duality_notes(self.findings)


def _objective(problem: Problem, points: Array) -> Array:
    return problem.functions.values(points)[..., 0]


def duality_outcome(
    analysis: Analysis, multipliers: Array | None, focus: int | None, notices: Sequence[str]
) -> Outcome:
    problem = analysis.relaxation.problem
    if not analysis.defined:
        message = "No point was found at which every formula has a value. Move the start to one."
        report = Report("undefined", message, notices)
        objective = partial(_objective, problem)
        return Halted(
            report,
            objective,
            problem.domain,
            problem.start,
            ["dual_function"],
            _FIELDS,
            problem.names,
        )
    return DualityOutcome(Findings.of(analysis, multipliers, focus), analysis.function, notices)
