"""The picture of a cloud of SGD runs."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.methods.stochastic import Minibatch
from pltool._labs.common.terrain import Terrain
from pltool._labs.sgd.cloud import Cloud
from pltool._labs.sgd.runs import BatchVariances, Comparison
from pltool._labs.sgd.setting import Setting
from pltool._scene import Axis, Band, Caption, Line, Mark, Moving, Scene, Trail, View

_SCHEDULE_COLORS = {"constant": "g0", "1/√k": "g1", "capped 1/k": "g3"}


def sgd_scene(
    setting: Setting,
    cloud: Cloud,
    comparison: Comparison,
    batches: Sequence[BatchVariances],
    axes: tuple[int, int],
) -> Scene:
    ticks = len(cloud.points)
    panels = {
        "theta": [_cloud_view(setting, cloud, comparison, axes)],
        "bound": [_bound_view(setting, cloud)],
        "schedules": _schedule_views(setting, comparison, ticks),
        "iterates": [_iterates_view(setting, cloud)],
    }
    second = "iterates" if setting.schedule == "inverse_sqrt" else "schedules"
    if isinstance(setting.sampler, Minibatch):
        panels["batches"] = [_batch_view(setting.sampler, batches)]
        second = "batches" if setting.sampler.size > 1 else second
    layout = ["theta bound", f"theta {second}"]
    caption = _caption(setting, cloud, comparison)
    return Scene(panels, layout, [1, 1.05], Moving(np.arange(ticks)), caption, "Step")


def _cloud_view(
    setting: Setting, cloud: Cloud, comparison: Comparison, axes: tuple[int, int]
) -> View:
    terrain, ticks = Terrain(setting.properties, axes), len(cloud.points)
    marks: list[Mark] = [
        *terrain.path(comparison.exact_points, "other", "plain GD", ticks, head=4, width=2.5),
        Line(Moving(terrain.place(cloud.points)), "theta", width=0, dots=2.6, opacity=0.5),
        *terrain.path(cloud.centre, "theta", "mean", ticks, width=2.5),
    ]
    drawn, runs = cloud.points.shape[1], cloud.gap.runs
    share = f"{drawn} of {runs:,} runs" if drawn < runs else f"{runs} run{'s' * (runs > 1)}"
    return terrain.view(f"{share}, from one start", marks)


def _log_axis(*series: Array) -> Axis:
    """A curve that blows up leaves through the top, so that its start stays in the picture."""
    ceiling = 1e8 * np.nanmax(np.concatenate([[0], *(each[:2] for each in series)])) or np.inf
    return Axis.around("", *(np.minimum(each, ceiling) for each in series), log=True)


def _bound_view(setting: Setting, cloud: Cloud) -> View:
    title, mean = {
        "constant": ("The mean gap", cloud.gap),
        "inverse_sqrt": ("‖∇f‖², averaged over steps and runs", cloud.mean_flatness),
    }.get(setting.schedule, ("The averaged point's mean gap", cloud.averaged_gap))
    ticks = len(mean.value)
    averaged = mean is cloud.averaged_gap
    trails = [Trail(mean.value, "theta", "averaged" if averaged else "mean", width=2.3)]
    if averaged:
        trails.insert(0, Trail(cloud.gap.value, "muted", "last point", width=1.2))
    if setting.bound is not None:
        trails.append(Trail(setting.bound[:ticks], "theory", "bound", dash="dashed", head=0))
        if setting.schedule == "constant" and setting.floor > 0:
            floor = np.full(ticks, setting.floor)
            trails.append(Trail(floor, "budget", "its floor", dash="dotted", head=0))
    band = [Band(*mean.interval, "theta", opacity=0.25)] if mean.runs > 1 else []
    title += ", with its 95% interval" if setting.bound is not None else ": no bound applies"
    axis = _log_axis(*(trail.y for trail in trails))
    return View(title, [*band, *trails], axis, readout=True)


def _schedule_views(setting: Setting, comparison: Comparison, ticks: int) -> list[View]:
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
    return [view("By cost", "rows", sampler.size, sampler.objective.rows), by_step]


def _iterates_view(setting: Setting, cloud: Cloud) -> View:
    counts = np.arange(1, len(cloud.points) + 1)
    marks = [
        Trail(cloud.flatness.value, "muted", "last", x=counts, width=1.2),
        Trail(cloud.drawn_flatness.value, "theta", "drawn at random", x=counts, width=1.5),
        Trail(cloud.best_flatness.value, "g2", "best", x=counts),
    ]
    reference = cloud.flatness.value[0] / np.sqrt(counts)
    marks.append(Trail(reference, "budget", "slope of 1/√T", x=counts, dash="dotted", head=0))
    if setting.schedule == "inverse_sqrt" and setting.bound is not None:
        bound = padded(setting.bound, len(counts))
        marks.append(Trail(bound, "theory", "bound", x=counts, dash="dashed", head=0))
    x = Axis("T", 1, max(len(counts), 2), log=True)
    return View("Mean ‖∇f‖², by choice of iterate", marks, _log_axis(*(m.y for m in marks)), x)


def _batch_view(sampler: Minibatch, batches: Sequence[BatchVariances]) -> View:
    sizes = np.arange(1, sampler.objective.rows + 1)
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


def _caption(setting: Setting, cloud: Cloud, comparison: Comparison) -> Caption:
    if setting.properties.no_minimum:
        return Caption(["The function has no minimum here, so there is no gap to measure."])
    gaps, sizes = cloud.gap.value, setting.sizes(setting.schedule)
    noiseless = comparison.noiseless_gaps[: len(gaps)]
    trend = "held at {size}" if setting.schedule == "constant" else "down to {size}"
    templates = [
        "Every run starts here, with a gap of {gap}.",
        "With a step of {size}, the mean gap is {gap}. Without noise it would be {noiseless}.",
        "Noise now makes most of the mean gap of {gap}: without it, {noiseless} would be left. "
        f"The step is {trend}.",
        "The runs have blown up: the mean gap is past 10³⁰.",
    ]
    noisy = gaps > 2 * noiseless + setting.properties.rounding
    choice = np.r_[0, np.select([gaps >= 1e30, noisy], [3, 2], 1)[1:]]
    values = {"gap": gaps, "noiseless": noiseless, "size": np.r_[np.nan, sizes][: len(gaps)]}
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
