"""Computing a landscape experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import padded
from pltool._engine.core.ending import Ending
from pltool._engine.core.progress import Progress
from pltool._engine.core.text import format_point
from pltool._engine.descent.checks import check_certificate
from pltool._engine.descent.run import DescentRun, run_method
from pltool._engine.methods import gradient_descent
from pltool._engine.objectives.checks import check_function
from pltool._engine.objectives.classes import classify
from pltool._engine.objectives.membership import Membership
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.function import constants_summary, function_note, halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.proof import proof_sentence, proof_summary
from pltool._labs.common.prose import literal, table
from pltool._labs.descent.messages import failure
from pltool._labs.landscape.scene import landscape_scene
from pltool._labs.landscape.surface import surface_note
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_ABOUT_THE_RATIO = (
    "\n\nThe map shows ½‖∇f‖²/gap. Where a step would leave the domain, D stands in for ‖∇f‖²: it "
    "is 2β times the drop that the projected step is promised. μ is the least value on the map."
)


@dataclass(frozen=True)
class LandscapeOutcome(Outcome):
    report: Report
    classes: Sequence[Membership]
    run: DescentRun

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        return {
            "step": run.k,
            **columns("theta", run.points),
            "gap": run.gaps,
            "pl_ratio": run.properties.pl_ratio.at(run.points),
            "promised_drop": padded(run.promised * run.size / 2, len(run.points)),
            "real_drop": padded(-np.diff(run.values), len(run.points)),
        }

    def details(self) -> dict[str, Any]:
        properties = self.run.properties
        classes = [
            {
                name: getattr(each, name)
                for name in ("name", "member", "origin", "reason", "witness")
            }
            for each in self.classes
        ]
        return {
            "constants": constants_summary(properties),
            "minimizer": None if properties.no_minimum else properties.minimizer,
            "minimum": None if properties.no_minimum else properties.minimum,
            "worst_point": None if properties.no_minimum else properties.pl_ratio.worst_point,
            "worst_ratio": None
            if np.isnan(properties.pl_ratio.worst)
            else properties.pl_ratio.worst,
            "classes": classes,
            "proof": properties.proof
            and proof_summary(properties.proof.minimum, _least(properties)),
        }

    def scene(self, experiment: Any) -> Scene:
        return landscape_scene(self.classes, self.run, experiment.axes)

    def notes(self) -> list[Note]:
        rows = [
            (
                each.name,
                f"**{each.answer}**" + ("" if each.member is None else f" ({each.origin})"),
                literal(each.reason),
            )
            for each in self.classes
        ]
        properties, more = self.run.properties, _ABOUT_THE_RATIO
        if properties.proof:
            more = literal(proof_sentence(properties.proof.minimum, _least(properties))) + more
        return [
            *surface_note(self.run),
            function_note(properties, more),
            Note("Its classes", table(("Class", "Member", "Why"), rows)),
        ]


def _least(properties: FunctionProperties) -> float:
    return np.inf if properties.no_minimum else properties.minimum


def explore(
    properties: FunctionProperties, notices: list[str], steps: int, progress: Progress
) -> Outcome:
    if not properties.objective.is_defined(properties.start):
        return halted(properties, notices, [*columns("theta", properties.start[None]), "gap"])
    classes, ratio = classify(properties), properties.pl_ratio
    run = run_method(properties, gradient_descent.GradientDescent(), steps, progress)
    checks = [
        *check_function(properties),
        gradient_descent.progress(run).check(),
        check_certificate(run),
        gradient_descent.pl_rate(run).check(),
    ]
    names = [each.name for each in classes if each.member]
    message = (
        f"On this domain the function is: {', '.join(names)}."
        if names
        else "On this domain the function is not known to be in any class."
    )
    if undecided := [each.name for each in classes if each.member is None]:
        message += f" Undecided: {', '.join(undecided)}."
    if run.ending is not Ending.COMPLETED:
        message = failure(run)
    elif np.isfinite(ratio.worst):
        place = format_point(ratio.worst_point, 3)
        message += f" The least PL ratio found is {format_number(ratio.worst)}, at {place}."
    return LandscapeOutcome(Report(run.ending.status, message, notices, checks), classes, run)
