"""Computing a descent experiment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import padded
from pltool._engine.core.progress import Progress, stage
from pltool._engine.methods.choices import AnyMethod, GradientDescent, Nesterov
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim
from pltool._labs.common.function import constants_summary, function_note, halted, is_defined
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import table
from pltool._labs.descent.checks import Judged, judge
from pltool._labs.descent.rates import FIXED_KAPPA, KAPPA_ACCURACY, measured_rates
from pltool._labs.descent.run import Run, run_method
from pltool._labs.descent.scene import NAMES, StepSweep, descent_scene, sweep_steps
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class Race(Outcome):
    report: Report
    run: Run
    rival: Run
    judged: dict[Claim, Judged]
    sweep: StepSweep

    def trace(self) -> dict[str, Numbers]:
        run = self.run
        return {
            "step": np.arange(len(run.points)),
            **columns("theta", run.points),
            "gap": run.gaps,
            "value": run.values,
            **columns("unprojected", np.vstack([run.points[:1], run.unprojected])),
            "other_method_gap": padded(self.rival.gaps, len(run.points)),
        }

    def details(self) -> dict[str, Any]:
        properties = self.run.properties
        rates = [
            {
                "class": each.function_class,
                "method": each.method,
                "against": "kappa" if each.against == "κ" else "inverse_epsilon",
                "slope": each.slope,
            }
            for each in measured_rates()
        ]
        return {
            "constants": constants_summary(properties),
            "step": self.run.size,
            "minimizer": None if properties.no_minimum else properties.minimizer,
            "minimum": None if properties.no_minimum else properties.minimum,
            "rates": rates,
        }

    def scene(self, experiment: Any) -> Scene:
        return descent_scene(self.run, self.rival, self.judged, self.sweep, experiment.axes)

    def notes(self) -> list[Note]:
        run = self.run
        step = (
            f"Both methods take steps of η = {format_number(run.size)}, which is "
            f"{format_number(run.size * run.properties.own.beta.value, 3)}/β. In the bounds, r is "
            "the start's distance from the minimizer, and a step below 1/β puts 1/η in the place "
            "of β."
        )
        rows = [
            (
                each.function_class,
                NAMES[each.method].split()[0],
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


def compare_methods(
    properties: FunctionProperties,
    notices: list[str],
    method: AnyMethod,
    steps: int,
    progress: Progress,
) -> Outcome:
    if not is_defined(properties.objective, properties.start):
        return halted(properties, notices, [*columns("theta", properties.start[None]), "gap"])
    size = method.step or 1 / properties.constants.beta.value
    other = GradientDescent() if isinstance(method, Nesterov) else Nesterov()
    run = run_method(properties, method, size, steps, stage(progress, 0, 2))
    rival = run_method(properties, other, size, steps, stage(progress, 1, 2))
    judged = judge(run) | judge(rival)
    status, message = run.ending(
        "given.beta" if properties.given.beta and not method.step else "method.step"
    )
    if status == "completed" and properties.no_minimum:
        message = (
            f"After {steps:,} steps the value is {format_number(run.values[-1], 3)}, from "
            f"{format_number(run.values[0], 3)}. No minimum was found, so there is no gap to "
            "measure."
        )
    elif status == "completed":
        message = (
            f"After {steps:,} steps the gap is {format_number(run.gaps[-1], 3)}, from "
            f"{format_number(run.gaps[0], 3)}. With {NAMES[other.kind]} it is "
            f"{format_number(padded(rival.gaps, steps + 1)[-1], 3)}."
        )
        if run.instability:
            notices.append(f"{run.instability}, so θ need not settle.")
    report = Report(status, message, notices, [each.check for each in judged.values()])
    return Race(report, run, rival, judged, sweep_steps(properties, size, steps))
