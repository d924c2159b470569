"""Computing an SGD experiment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._data.wording import counted
from pltool._engine.core.arrays import padded
from pltool._engine.core.ending import Ending
from pltool._engine.core.progress import Progress
from pltool._engine.sgd.batches import BatchVariances, check_batches, measure_batches
from pltool._engine.sgd.checks import check_bounds
from pltool._engine.sgd.ensemble import Ensemble
from pltool._engine.sgd.runs import BLOW_UP, COMPARED_RUNS, Comparison, ending_of, run_all
from pltool._engine.sgd.samplers import Minibatch
from pltool._engine.sgd.schedules import ConstantSteps, Schedule
from pltool._engine.sgd.setting import SgdSetting
from pltool._labs.common.function import constants_summary, function_note, halted, undefined_at
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import table
from pltool._labs.common.table_fit import fit_notes, fit_summary
from pltool._labs.sgd.scene import sgd_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_WORST_CASE = (
    "The dotted 1/√T line is a slope, not a bound on these runs. For every method that sees only "
    "noisy gradients there is some smooth function, in many dimensions, on which the least "
    "expected ‖∇f‖² after T steps is still of order 1/√T. So SGD's rate cannot be improved in "
    "general, beyond its logarithm. On a kinder function, such as any PL one, a run may well fall "
    "faster."
)


@dataclass(frozen=True)
class SgdOutcome(Outcome):
    report: Report
    schedule: Schedule
    ensemble: Ensemble
    comparison: Comparison
    batches: Sequence[BatchVariances]

    def trace(self) -> dict[str, Numbers]:
        ensemble, bound = self.ensemble, self.schedule.bound
        ticks = len(ensemble.points)
        return {
            "step": np.arange(ticks),
            "mean_gap": ensemble.gap.value,
            "mean_gradient_norm_sq": ensemble.gradient_sq.value,
            "gap_standard_error": ensemble.gap.error,
            "averaged_gap": ensemble.averaged_gap.value,
            "best_gradient_norm_sq": ensemble.best_gradient_sq.value,
            "drawn_gradient_norm_sq": ensemble.drawn_gradient_sq.value,
            "bound": padded(np.empty(0) if bound is None else bound, ticks),
            **columns("mean_theta", ensemble.centre),
        }

    def details(self) -> dict[str, Any]:
        setting = self.schedule.setting
        details = {"constants": constants_summary(setting.properties), "sigma": setting.sigma}
        if setting.properties.bounded:
            details |= {"diameter": setting.diameter, "gradient_bound": setting.gradient_bound}
        if self.batches:
            details["batch_variance"] = {
                "with_replacement" if each.replace else "without_replacement": {
                    "measured": each.measured.value,
                    "formula": each.formula,
                }
                for each in self.batches
            }
        return details | fit_summary(setting.properties)

    def scene(self, experiment: Any) -> Scene:
        return sgd_scene(
            self.schedule, self.ensemble, self.comparison, self.batches, experiment.axes
        )

    def notes(self) -> list[Note]:
        setting = self.schedule.setting
        runs = counted(min(self.ensemble.gap.runs, COMPARED_RUNS), "run")
        schedules = f"{_schedules_table(setting, self.comparison)}\n\nMeans of the same {runs}."
        return [
            *fit_notes(setting.properties),
            function_note(setting.properties, _constants(setting)),
            Note("Schedules compared", schedules),
            Note("Why 1/√T is a worst case", _WORST_CASE),
        ]


def _constants(setting: SgdSetting) -> str:
    text = ""
    if setting.sigma < np.inf:
        text = f"The noise in a step's gradient has σ ≤ {format_number(setting.sigma)}."
    if setting.properties.bounded:
        diameter, bound = map(format_number, (setting.diameter, setting.gradient_bound))
        text += f" D = {diameter} and G = {bound}."
    return text


def _schedules_table(setting: SgdSetting, comparison: Comparison) -> str:
    capped = "1/(μk), at most 1/β" if setting.mu else "1/(βk)"
    steps = {"constant": "η", "1/√k": "1/(β√(k+1))", "capped 1/k": capped}
    plain = ("" if setting.properties.not_smooth else "1/β = ") + format_number(setting.plain_size)
    header = ["Method", "Step", "Last gap"]
    rows = [
        [f"SGD, {name}", steps[name], format_number(gaps[-1], 3)]
        for name, gaps in comparison.gaps.items()
    ]
    rows.append(["Gradient descent", plain, format_number(comparison.exact_gaps[-1], 3)])
    if isinstance(sampler := setting.sampler, Minibatch):
        header.append("Row gradients")
        costs = [sampler.size] * len(steps) + [sampler.objective.row_count]
        for row, cost in zip(rows, costs, strict=True):
            row.append(f"{cost * comparison.calls:,}")
    return table(header, rows)


def simulate(
    schedule: Schedule, runs: int, seed: int, notices: list[str], progress: Progress
) -> Outcome:
    properties = schedule.setting.properties
    if not properties.objective.is_defined(properties.start):
        return halted(properties, notices, ["mean_gap", "mean_gradient_norm_sq"])
    ensemble, comparison = run_all(schedule, runs, seed, progress)
    batches = measure_batches(schedule.setting, np.random.default_rng(seed))
    checks = check_bounds(schedule, ensemble) + ([check_batches(batches)] if batches else [])
    ending = ending_of(schedule, ensemble)
    if ending is Ending.COMPLETED and ensemble.gap.value.any():
        notices += filter(None, [_unstable_batches(schedule), _early_blow_up(schedule, ensemble)])
    report = Report(ending.status, _message(ending, schedule, ensemble), notices, checks)
    return SgdOutcome(report, schedule, ensemble, comparison, batches)


def _message(ending: Ending, schedule: Schedule, ensemble: Ensemble) -> str:
    setting, properties, gaps = schedule.setting, schedule.setting.properties, ensemble.gap.value
    if ending is Ending.UNDEFINED and ensemble.failed_at is not None:
        return undefined_at(ensemble.failed_at)
    if ending in (Ending.UNBOUNDED, Ending.NO_MINIMUM):
        return f"{properties.no_minimum} {properties.no_minimum_remedy}"
    if ending is not Ending.COMPLETED and properties.own.faults:
        return (
            f"The step {format_number(schedule.sizes.max())} is too long for the curvature that "
            "the runs met. Choose shorter steps or a bounded domain."
        )
    if ending is not Ending.COMPLETED and (unstable := _unstable_batches(schedule)):
        return unstable
    if ending is not Ending.COMPLETED:
        longest, limit = schedule.sizes.max(), 2 / properties.own.beta.value
        against = f"2/β = {format_number(limit)}" if longest > limit else "2/β where the runs went"
        return (
            f"The step {format_number(longest)} exceeds {against}, so the runs overshoot by more "
            "than they gain. Choose shorter steps or a bounded domain."
        )
    return (
        f"After {counted(setting.steps, 'step')}, the mean gap over "
        f"{counted(ensemble.gap.runs, 'run')} is "
        f"{format_number(gaps[-1], 3)}, from {format_number(gaps[0], 3)}. The averaged point's is "
        f"{format_number(ensemble.averaged_gap.value[-1], 3)}.{_shortened(schedule)}"
    )


def _shortened(schedule: Schedule) -> str:
    size = schedule.setting.shortened_size
    if size is None or not isinstance(schedule, ConstantSteps):
        return ""
    return f" The step is {format_number(size)}, since batches this small are too noisy for 1/β."


def _unstable_batches(schedule: Schedule) -> str:
    """About a step that would suit exact gradients, and is too long for sampled ones."""
    setting, last = schedule.setting, schedule.sizes[-1]
    if not setting.batch_limit * (1 + 1e-6) < last <= 2 / setting.properties.own.beta.value:
        return ""
    return (
        f"The step {format_number(last)} is too long for batches of this size: above "
        f"{format_number(setting.batch_limit)}, their noise makes the expected gap grow without "
        "limit. Choose shorter steps, larger batches or a bounded domain."
    )


def _early_blow_up(schedule: Schedule, ensemble: Ensemble) -> str:
    setting, gaps = schedule.setting, ensemble.gap.value
    if setting.properties.bounded or gaps.max() <= BLOW_UP * gaps[0]:
        return ""
    limit = 2 / setting.properties.own.beta.value
    against = f"2/β = {format_number(limit)}"
    if setting.batch_limit < limit * (1 - 1e-6):
        limit = setting.batch_limit
        against = f"{format_number(limit)}, the limit for batches of this size"
    too_long = int((schedule.sizes > limit).sum())
    if not 0 < too_long < setting.steps:
        return ""
    return (
        f"Until step {too_long:,} the steps exceed {against}, and the mean gap rises to "
        f"{format_number(gaps.max(), 2)} before it falls. A bounded domain prevents that."
    )
