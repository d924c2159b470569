"""Computing an SGD experiment, and judging it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import norm, padded
from pltool._engine.core.progress import Progress
from pltool._engine.methods.stochastic import Minibatch
from pltool._engine.theory import stochastic as claims
from pltool._engine.theory.check import Check
from pltool._labs.common.function import (
    constants_summary,
    function_note,
    halted,
    is_defined,
    undefined_at,
)
from pltool._labs.common.lab import Note, Outcome, Report, Status, columns
from pltool._labs.common.prose import table
from pltool._labs.sgd.cloud import Cloud
from pltool._labs.sgd.runs import (
    COMPARED_RUNS,
    BatchVariances,
    Comparison,
    measure_batches,
    run_all,
)
from pltool._labs.sgd.scene import sgd_scene
from pltool._labs.sgd.setting import SCHEDULES, Setting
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
class Simulated(Outcome):
    report: Report
    setting: Setting
    cloud: Cloud
    comparison: Comparison
    batches: Sequence[BatchVariances]

    def trace(self) -> dict[str, Numbers]:
        cloud, bound = self.cloud, self.setting.bound
        ticks = len(cloud.points)
        return {
            "step": np.arange(ticks),
            "mean_gap": cloud.gap.value,
            "mean_gradient_norm_sq": cloud.flatness.value,
            "gap_standard_error": cloud.gap.error,
            "averaged_gap": cloud.averaged_gap.value,
            "best_gradient_norm_sq": cloud.best_flatness.value,
            "drawn_gradient_norm_sq": cloud.drawn_flatness.value,
            "bound": padded(np.empty(0) if bound is None else bound, ticks),
            **columns("mean_theta", cloud.centre),
        }

    def details(self) -> dict[str, Any]:
        setting = self.setting
        details = {"constants": constants_summary(setting.properties), "sigma": setting.sigma}
        if setting.properties.bounded:
            details |= {"diameter": setting.diameter, "gradient_bound": setting.steepest}
        if self.batches:
            details["batch_variance"] = {
                "with_replacement" if each.replace else "without_replacement": {
                    "measured": each.measured.value,
                    "formula": each.formula,
                }
                for each in self.batches
            }
        return details

    def scene(self, experiment: Any) -> Scene:
        return sgd_scene(self.setting, self.cloud, self.comparison, self.batches, experiment.axes)

    def notes(self) -> list[Note]:
        setting, comparison = self.setting, self.comparison
        noise = f"The noise in a step's gradient has σ ≤ {format_number(setting.sigma)}." * (
            setting.sigma < np.inf
        )
        if setting.properties.bounded:
            noise += (
                f" D = {format_number(setting.diameter)} and G = {format_number(setting.steepest)}."
            )
        steps = {"constant": "η", "1/√k": "1/(β√(k+1))", "capped 1/k": "1/(μk), at most 1/β"}
        if setting.mu == 0:
            steps["capped 1/k"] = "1/(βk)"
        rows = [
            ["SGD, " + name, steps[name], format_number(gaps[-1], 3)]
            for name, gaps in comparison.gaps.items()
        ]
        rows.append(
            [
                "Gradient descent",
                f"1/β = {format_number(setting.plain_size)}",
                format_number(comparison.exact_gaps[-1], 3),
            ]
        )
        header = ["Method", "Step", "Last gap"]
        if isinstance(sampler := setting.sampler, Minibatch):
            header.append("Row gradients")
            for row, cost in zip(rows, [sampler.size] * 3 + [sampler.objective.rows], strict=True):
                row.append(f"{cost * setting.steps:,}")
        runs = min(self.cloud.gap.runs, COMPARED_RUNS)
        return [
            function_note(setting.properties, noise),
            Note("Schedules compared", f"{table(header, rows)}\n\nMeans of the same {runs} runs."),
            Note("Why 1/√T is a worst case", _WORST_CASE),
        ]


def simulate(
    setting: Setting, runs: int, seed: int, notices: list[str], progress: Progress
) -> Outcome:
    if not is_defined(setting.properties.objective, setting.properties.start):
        return halted(setting.properties, notices, ["mean_gap", "mean_gradient_norm_sq"])
    cloud, comparison = run_all(setting, runs, seed, progress)
    batches = measure_batches(setting, np.random.default_rng(seed))
    checks = _checks(setting, cloud) + ([_check_batches(batches)] if batches else [])
    status, message = _ending(setting, cloud)
    if status == "completed":
        notices += _early_blow_up(setting, cloud)
    report = Report(status, message, notices, checks)
    return Simulated(report, setting, cloud, comparison, batches)


def _ending(setting: Setting, cloud: Cloud) -> tuple[Status, str]:
    properties, gaps = setting.properties, cloud.gap.value
    longest, limit = setting.sizes(setting.schedule).max(), 2 / properties.own.beta.value
    if cloud.lost_at is not None and norm(cloud.lost_at) < 1e3 * (1 + norm(properties.start)):
        return "undefined", undefined_at(cloud.lost_at)
    if properties.no_minimum:
        return "diverged", f"{properties.no_minimum} Choose a bounded domain."
    unstable = setting.sizes(setting.schedule)[-1] > limit * (1 + 1e-6) and not properties.bounded
    if cloud.lost_at is not None or (unstable and gaps[-1] > 4 * gaps[: len(gaps) // 2 + 1].max()):
        against = f"2/β = {format_number(limit)}" if longest > limit else "2/β where the runs went"
        return "diverged", (
            f"The step {format_number(longest)} exceeds {against}, so the runs overshoot by more "
            "than they gain. Choose shorter steps or a bounded domain."
        )
    return "completed", (
        f"After {setting.steps:,} steps, the mean gap over {cloud.gap.runs:,} runs is "
        f"{format_number(gaps[-1], 3)}, from {format_number(gaps[0], 3)}. The averaged point's is "
        f"{format_number(cloud.averaged_gap.value[-1], 3)}."
    )


def _early_blow_up(setting: Setting, cloud: Cloud) -> list[str]:
    gaps, limit = cloud.gap.value, 2 / setting.properties.own.beta.value
    too_long = int((setting.sizes(setting.schedule) > limit).sum())
    if (
        setting.properties.bounded
        or not 0 < too_long < setting.steps
        or gaps.max() <= 1e3 * gaps[0]
    ):
        return []
    return [
        f"Until step {too_long:,} the steps exceed 2/β = {format_number(limit)}, and the mean gap "
        f"rises to {format_number(gaps.max(), 2)} before it falls. A bounded domain prevents that."
    ]


def _checks(setting: Setting, cloud: Cloud) -> list[Check]:
    subjects = [
        ("constant", claims.NOISE_FLOOR, cloud.gap),
        ("inverse_sqrt", claims.SMOOTH, cloud.mean_flatness),
        ("inverse_sqrt", claims.BEST, cloud.best_flatness),
        ("inverse_sqrt", claims.DRAWN, cloud.drawn_flatness),
        ("diameter", claims.CONVEX, cloud.averaged_gap),
        ("inverse", claims.STRONG, cloud.averaged_gap),
    ]
    own, others = [], []
    for schedule, claim, mean in subjects:
        if schedule != setting.schedule:
            steps = SCHEDULES[schedule].partition(":")[0].replace("Constant", "a constant")
            others.append(claim.not_applicable(f"It is for steps of {steps}."))
        elif setting.bound is None:
            own.append(claim.not_applicable(setting.obstacle))
        else:
            bound = setting.bound[: len(mean.value)]
            own.append(mean.judge(claim, bound, setting.assumed, setting.properties.rounding))
    return own + others


def _check_batches(batches: Sequence[BatchVariances]) -> Check:
    agrees, worst = True, 0.0
    for each in batches:
        errors = np.abs(each.measured.value - each.formula)
        # Squared errors are skewed, so their mean strays a little farther than a normal one.
        allowance = 1.5 * each.measured.beyond_chance + 1e-12 * each.formula[0]
        agrees &= bool(np.all(errors <= allowance))
        worst = max(worst, float((errors[:-1] / each.formula[:-1]).max()))
    return claims.BATCH.judged(
        "holds" if agrees else "violated",
        f"Over {batches[0].measured.runs:,} batches of each size at the start, the largest "
        f"difference is {worst:.1%}, which is {'within' if agrees else 'beyond'} sampling error.",
    )
