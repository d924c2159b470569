"""Computing a descent experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import padded
from pltool._engine.core.ending import Ending
from pltool._engine.core.progress import Progress
from pltool._engine.descent.checks import check_runs
from pltool._engine.descent.rates import (
    FIXED_KAPPA,
    KAPPA_ACCURACY,
    StepSweep,
    measured_rates,
    sweep_steps,
)
from pltool._engine.descent.run import DescentRun, run_with_rivals
from pltool._engine.methods.protocol import Method
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.function import constants_summary, function_note, halted
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import literal, table
from pltool._labs.descent.messages import completion, failure, warnings
from pltool._labs.descent.scene import descent_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class DescentOutcome(Outcome):
    report: Report
    run: DescentRun
    rivals: Sequence[DescentRun]
    sweep: StepSweep

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        rivals = {
            f"other_method{f'_{number}' if number > 1 else ''}_gap": padded(rival.gaps, len(run.k))
            for number, rival in enumerate(self.rivals, start=1)
        }
        return {
            "step": run.k,
            **columns("theta", run.points),
            "gap": run.gaps,
            "value": run.values,
            **columns("unprojected", np.vstack([run.points[:1], run.unprojected])),
            **rivals,
            "calls": np.r_[0, run.calls],
            "value_calls": np.r_[0, run.value_calls],
        }

    def details(self) -> dict[str, Any]:
        properties = self.run.properties
        rates = [
            {
                "class": each.function_class,
                "method": each.method.kind,
                "against": "kappa" if each.against == "κ" else "inverse_epsilon",
                "slope": each.slope,
            }
            for each in measured_rates()
        ]
        return {
            "constants": constants_summary(properties),
            "step": self.run.method.step_size(properties),
            "minimizer": None if properties.no_minimum else properties.minimizer,
            "minimum": None if properties.no_minimum else properties.minimum,
            "rates": rates,
            "calls": _calls(self.run),
            "rivals": [
                {"name": each.method.name, "gap": _last_gap(each), "calls": _calls(each)}
                for each in self.rivals
            ],
        }

    def scene(self, experiment: Any) -> Scene:
        return descent_scene([self.run, *self.rivals], self.sweep, experiment.axes)

    def notes(self) -> list[Note]:
        run = self.rivals[0]
        names = " and ".join(
            literal(each.method.name)
            for each in (self.run, *self.rivals)
            if each.method.step_size(run.properties) == run.size
        )
        step = (
            f"The step of {names} is η = {format_number(run.size)}, which is "
            f"{format_number(run.size * run.properties.own.beta.value, 3)}/β. In the bounds, r is "
            "the start's distance from the minimizer, and a step below 1/β puts 1/η in the place "
            "of β."
        )
        rows = [
            (
                each.function_class,
                each.method.label,
                each.against,
                each.theory,
                f"{each.slope:.2f}",
            )
            for each in measured_rates()
        ]
        rates = (
            table(("Class", "Method", "Against", "Theory", "Fitted slope"), rows)
            + "\n\nSteps to reach ε, on logarithmic axes. A rate is a worst case, so these runs "
            "are on each class's hard functions, and not on yours: the slowest of many quadratics, "
            f"and the shoulder for PL. ε is {KAPPA_ACCURACY:g} where κ varies, and a strongly "
            f"convex κ is {FIXED_KAPPA:g} where ε does. Nesterov has no guarantee under PL, and "
            "gains nothing from smoothness alone. Compare slopes across classes, and not heights: "
            "ε measures ‖∇f‖², the gap or the squared distance, as the class's bound does."
        )
        return [function_note(run.properties, step), Note("The table of rates, measured", rates)]


def _last_gap(run: DescentRun) -> float | None:
    return None if np.isnan(run.gaps[-1]) else float(run.gaps[-1])


def _calls(run: DescentRun) -> dict[str, int]:
    return {"observed": int(run.calls.sum()), "value": int(run.value_calls.sum())}


def compare_methods(
    properties: FunctionProperties,
    notices: list[str],
    method: Method,
    steps: int,
    progress: Progress,
) -> Outcome:
    if not properties.objective.is_defined(properties.start):
        return halted(properties, notices, [*columns("theta", properties.start[None]), "gap"])
    run, *rivals = run_with_rivals(properties, method, steps, progress)
    message = completion(run, rivals) if run.ending is Ending.COMPLETED else failure(run)
    report = Report(run.ending.status, message, notices + warnings(run), check_runs(run, rivals))
    return DescentOutcome(report, run, rivals, sweep_steps(properties, run.size, steps))
