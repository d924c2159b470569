"""The outputs of a descent experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import padded
from pltool._engine.core.ending import Ending
from pltool._engine.core.lazy import cached_property
from pltool._engine.descent.checks import check_runs
from pltool._engine.descent.race import Race
from pltool._engine.descent.rates import FIXED_KAPPA, KAPPA_ACCURACY, measured_rates
from pltool._engine.descent.run import DescentRun
from pltool._engine.descent.step_sweep import StepSweep, sweep_steps
from pltool._labs.common.function import constants_summary, function_note
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import table
from pltool._labs.common.table_fit import fit_notes, fit_summary
from pltool._labs.descent.messages import completion, failure, race_note, steps_taken, warnings
from pltool._labs.descent.scene import descent_scene
from pltool._scene import Scene
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class DescentOutcome(Outcome):
    race: Race
    steps: int
    notices: Sequence[str]

    @cached_property
    def report(self) -> Report:
        run, race = self.run, self.race
        message = completion(race) if run.ending is Ending.COMPLETED else failure(run)
        cautions = [*self.notices, *warnings(race)]
        return Report(run.ending.status, message, cautions, check_runs(run, self.rivals))

    @cached_property
    def sweep(self) -> StepSweep:
        return sweep_steps(self.run.properties, self.run.size, self.steps)

    @property
    def run(self) -> DescentRun:
        return self.race.runs[0]

    @property
    def rivals(self) -> Sequence[DescentRun]:
        return self.race.runs[1:]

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
            "hessian_calls": np.r_[0, run.hessian_calls],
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
            "method": self._result(self.run),
            "rivals": [self._result(each) for each in self.rivals],
            "race": {
                "epsilon": self.race.epsilon,
                "first": [each.run.name for each in self.race.first],
                "cheapest": [each.run.name for each in self.race.cheapest],
            },
            **fit_summary(properties),
        }

    def _result(self, run: DescentRun) -> dict[str, Any]:
        arrival = self.race.arrival(run)
        return {
            "name": run.name,
            "status": run.ending.status,
            "point": run.points[-1],
            "gap": None if np.isnan(run.gaps[-1]) else run.gaps[-1],
            "calls": _calls(run),
            "arrival": arrival and {"step": arrival.step, "cost": arrival.cost},
        }

    def scene(self, experiment: Any) -> Scene:
        return descent_scene(self.race, lambda: self.sweep, experiment.axes)

    def preview(self, experiment: Any) -> Scene:
        return descent_scene(self.race, lambda: self.sweep, experiment.axes, whole=False)

    def notes(self) -> list[Note]:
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
        function = function_note(self.run.properties, steps_taken(self.race.runs))
        notes = [race_note(self.race), *fit_notes(self.run.properties), function]
        return [*notes, Note("The table of rates, measured", rates)]


def _calls(run: DescentRun) -> dict[str, int]:
    calls = {"observed": int(run.calls.sum()), "value": int(run.value_calls.sum())}
    return calls | ({"hessian": int(run.hessian_calls.sum())} if run.hessian_calls.any() else {})
