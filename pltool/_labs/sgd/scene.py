"""The picture of many SGD runs."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.core.ending import HUGE
from pltool._engine.sgd.batches import BatchVariances, batch_sizes
from pltool._engine.sgd.ensemble import Ensemble
from pltool._engine.sgd.runs import Comparison
from pltool._engine.sgd.samplers import Minibatch
from pltool._engine.sgd.schedules import Schedule
from pltool._engine.sgd.setting import SgdSetting
from pltool._engine.theory.stochastic import DRAWN, Mean
from pltool._labs.common.explaining import explained
from pltool._labs.common.function_plot import FunctionPlot
from pltool._labs.sgd.explanations import EXPLANATIONS
from pltool._scene import Axis, Band, Caption, Line, Mark, Moving, Scene, Trail, View

_SCHEDULE_COLORS = {"constant": "g0", "1/√k": "g1", "capped 1/k": "g3"}
_SERIES_TITLES = {
    "gap": "The mean gap",
    "mean_gradient_sq": "‖∇f‖², averaged over steps and runs",
    "averaged_gap": "The averaged point's mean gap",
}


def sgd_scene(
    schedule: Schedule,
    ensemble: Ensemble,
    comparison: Comparison,
    batches: Sequence[BatchVariances],
    axes: tuple[int, int],
) -> Scene:
    setting, ticks = schedule.setting, len(ensemble.points)
    panels = {
        "theta": [_runs_view(setting, ensemble, comparison, axes)],
        "bound": [_bound_view(schedule, ensemble)],
        "schedules": _schedule_views(setting, comparison, ticks),
        "iterates": [_iterates_view(schedule, ensemble)],
    }
    second = "iterates" if DRAWN in schedule.claims else "schedules"
    if isinstance(setting.sampler, Minibatch):
        panels["batches"] = [_batch_view(setting.sampler, batches)]
        second = "batches" if setting.sampler.size > 1 else second
    layout = ["theta bound", f"theta {second}"]
    caption = _caption(schedule, ensemble, comparison)
    scene = Scene(panels, layout, [1, 1.05], Moving(np.arange(ticks)), caption, "Step")
    return explained(scene, "sgd", EXPLANATIONS)


def _runs_view(
    setting: SgdSetting, ensemble: Ensemble, comparison: Comparison, axes: tuple[int, int]
) -> View:
    plot, ticks = FunctionPlot(setting.properties, axes), len(ensemble.points)
    marks: list[Mark] = [
        *plot.path(comparison.exact_points, "other", "plain GD", ticks, head=4, width=2.5),
        Line(Moving(plot.place(ensemble.points)), "theta", width=0, dots=2.6, opacity=0.5),
        *plot.path(ensemble.centre, "theta", "mean", ticks, width=2.5),
    ]
    drawn, runs = ensemble.points.shape[1], ensemble.gap.runs
    share = f"{drawn} of {runs:,} runs" if drawn < runs else f"{runs} runs"
    return plot.view(f"{share}, from one start" if runs > 1 else "One run", marks)


def _log_axis(*series: Array) -> Axis:
    """A curve that blows up leaves through the top, so that its start stays in the picture."""
    ceiling = 1e8 * np.nanmax(np.concatenate([[0], *(each[:2] for each in series)])) or np.inf
    return Axis.around("", *(np.minimum(each, ceiling) for each in series), log=True)


def _bound_view(schedule: Schedule, ensemble: Ensemble) -> View:
    series = next(iter(schedule.claims.values()))
    title = _SERIES_TITLES[series]
    mean: Mean = getattr(ensemble, series)
    ticks = len(mean.value)
    averaged = mean is ensemble.averaged_gap
    trails = [Trail(mean.value, "theta", "averaged" if averaged else "mean", width=2.3)]
    if averaged:
        trails.insert(0, Trail(ensemble.gap.value, "muted", "last point", width=1.2))
    if schedule.bound is not None:
        trails.append(Trail(schedule.bound[:ticks], "theory", "bound", dash="dashed", head=0))
        if schedule.floor > 0:
            floor = np.full(ticks, schedule.floor)
            trails.append(Trail(floor, "budget", "its floor", dash="dotted", head=0))
    band = [Band(*mean.interval, "theta", opacity=0.25)] if mean.runs > 1 else []
    if schedule.bound is None:
        title += ": no bound applies"
    elif band:
        title += ", with its 95% interval"
    axis = _log_axis(*(trail.y for trail in trails))
    return View(title, [*band, *trails], axis, readout=True)


def _schedule_views(setting: SgdSetting, comparison: Comparison, ticks: int) -> list[View]:
    # The start has no place on a logarithmic axis.
    gaps = {name: np.r_[np.nan, each[1:ticks]] for name, each in comparison.gaps.items()}
    exact, steps = np.r_[np.nan, comparison.exact_gaps[1:ticks]], np.arange(ticks)
    lowest = min(np.nanmin(each, initial=np.inf) for each in gaps.values())
    highest = 1e3 * comparison.exact_gaps[0] + 1e3 * lowest
    shown = [np.clip(each, lowest / 8, highest) for each in (exact, *gaps.values())]
    y = Axis.around("", *shown, log=True)

    def view(name: str, unit: str, cost: int, exact_cost: int) -> View:
        marks = [
            Trail(each, _SCHEDULE_COLORS[label], label, x=steps * cost)
            for label, each in gaps.items()
        ]
        x = Axis(unit, cost, max(ticks - 1, 2) * max(cost, exact_cost / 4), log=True)
        # It leaves through the bottom of the plot, where resting would look like a floor.
        shown = np.where(
            (steps * exact_cost <= x.high) & ~(np.r_[np.nan, exact[:-1]] < y.low), exact, np.nan
        )
        marks.append(Trail(shown, "other", "plain GD", x=steps * exact_cost))
        return View("The gap under each schedule", marks, y, x, name)

    by_step = view("By step", "step", 1, 1)
    if not isinstance(sampler := setting.sampler, Minibatch):
        return [by_step]
    return [view("By cost", "rows", sampler.size, sampler.objective.row_count), by_step]


def _iterates_view(schedule: Schedule, ensemble: Ensemble) -> View:
    counts = np.arange(1, len(ensemble.points) + 1)
    marks = [
        Trail(ensemble.gradient_sq.value, "muted", "last", x=counts, width=1.2),
        Trail(ensemble.drawn_gradient_sq.value, "theta", "drawn at random", x=counts, width=1.5),
        Trail(ensemble.best_gradient_sq.value, "g2", "best", x=counts),
    ]
    reference = ensemble.gradient_sq.value[0] / np.sqrt(counts)
    marks.append(Trail(reference, "budget", "slope of 1/√T", x=counts, dash="dotted", head=0))
    if DRAWN in schedule.claims and schedule.bound is not None:
        bound = padded(schedule.bound, len(counts))
        marks.append(Trail(bound, "theory", "bound", x=counts, dash="dashed", head=0))
    x = Axis("T", 1, max(len(counts), 2), log=True)
    return View("Mean ‖∇f‖², by choice of iterate", marks, _log_axis(*(m.y for m in marks)), x)


def _batch_view(sampler: Minibatch, batches: Sequence[BatchVariances]) -> View:
    sizes = batch_sizes(sampler.objective)
    y = _log_axis(*(each.formula for each in batches))
    marks: list[Mark] = [Line(np.c_[[sampler.size] * 2, [y.low, y.high]], "muted", width=1)]
    for each in batches:
        color, label = ("g4", "with: σ₁²/b") if each.replace else ("g5", "without")
        marks += [
            Line(np.c_[sizes, each.formula], color, label, dash="dashed"),
            Line(np.c_[sizes, each.measured.value], color, width=0, dots=2.6),
        ]
    title = "Batch variance, with and without replacement"
    return View(title, marks, y, Axis.around("b", sizes, log=True))


def _caption(schedule: Schedule, ensemble: Ensemble, comparison: Comparison) -> Caption:
    if schedule.setting.properties.no_minimum:
        return Caption(["The function has no minimum here, so there is no gap to measure."])
    gaps, sizes = ensemble.gap.value, schedule.sizes
    noiseless = comparison.noiseless_gaps[: len(gaps)]
    trend = "held at {size}" if sizes[0] == sizes[-1] else "down to {size}"
    templates = [
        "Every run starts here, with a gap of {gap}.",
        "With a step of {size}, the mean gap is {gap}. Without noise it would be {noiseless}.",
        "Noise now makes most of the mean gap of {gap}: without it, {noiseless} would be left. "
        f"The step is {trend}.",
        "The runs have blown up: the mean gap is past 10³⁰.",
    ]
    noisy = gaps > 2 * noiseless + schedule.setting.properties.rounding
    choice = np.r_[0, np.select([gaps >= HUGE, noisy], [3, 2], 1)[1:]]
    values = {"gap": gaps, "noiseless": noiseless, "size": np.r_[np.nan, sizes][: len(gaps)]}
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
