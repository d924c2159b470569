"""The picture of a descent run and its rivals."""

from collections.abc import Mapping, Sequence

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.core.ending import HUGE
from pltool._engine.descent.rates import StepSweep, fitted_slope, measured_rates, own_rate
from pltool._engine.descent.run import DescentRun
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.protocol import Measure
from pltool._labs.common.function_plot import FunctionPlot
from pltool._scene import Axis, Caption, Line, Mark, Moving, Point, Scene, Trail, View
from pltool._scene.marks import Dash

Runs = Sequence[DescentRun]
"""The one to follow, then its rivals."""

_COLORS = "theta", "other", "g1", "g3"
_CLASS_DASHES: dict[str, Dash] = {"convex": "dashed", "smooth": "dotted", "PL": "dotted"}


def descent_scene(runs: Runs, sweep: StepSweep, axes: tuple[int, int]) -> Scene:
    run, ticks = runs[0], len(runs[0].points)
    colors = {each.method.title: color for each, color in zip(runs, _COLORS, strict=False)}
    flat = _series(runs, "stationarity", [each.stationarity for each in runs])
    distance = _series(runs, "distance", [each.distances for each in runs])
    panels = {
        "theta": [_path_view(runs, axes)],
        "gap": [_gap_view(runs)],
        "rates": _rates_views(runs, colors),
        "size": [_sweep_view(run, sweep, colors.get(GradientDescent.title, "muted"))],
        "flat": [View("The least ‖∇f‖² or D so far", flat, _log_axis(flat))],
        "distance": [View("Distance to the minimizer", distance, _log_axis(distance))],
    }
    second = "rates" if run.guarantees else "distance"
    if any(np.any(each.calls + each.value_calls != 1) for each in runs):
        panels["calls"], second = [_calls_view(runs)], "calls"
    if run.exceeded_limit or run.method.step is not None:
        second = "size"
    layout = ["theta gap", f"theta {second}"]
    seconds = float(np.clip(ticks / 3, 6, 20))
    return Scene(
        panels, layout, [1, 1.05], Moving(np.arange(ticks)), _caption(run), "Step", seconds
    )


def _path_view(runs: Runs, axes: tuple[int, int]) -> View:
    run = runs[0]
    ticks, projected = len(run.points), run.corrections > 0
    beyond = np.vstack([run.unprojected[projected], run.points[run.outside]])
    plot = FunctionPlot(run.properties, axes, beyond if len(beyond) else None)
    origins, ends = plot.place(run.origins), plot.place(run.unprojected)
    points = plot.place(run.points)

    def each_step(lines: Array) -> Moving:
        """A tick shows the step that leaves it, and the last tick the one that arrived."""
        return Moving(padded(np.concatenate([lines, lines[-1:]]), ticks))

    def segments(tails: Array, heads: Array) -> Moving:
        return each_step(np.stack([tails, heads], axis=1))

    outside = np.where(projected[:, None], ends, np.nan)
    history = np.stack([origins, outside, points[1:], np.nan * ends], axis=1)[projected][:40]
    marks: list[Mark] = [
        Line(history.reshape(-1, 2), "theta", width=1, opacity=0.22),
        Line(points[:60], "theta", width=0, dots=2.5, opacity=0.35),
    ]
    lower, upper = plot.plane.bounds
    for place, (rival, color) in enumerate(zip(runs[1:], _COLORS[1:], strict=False), start=1):
        # A rival that has run away would only paint over the picture.
        near = np.abs(rival.points - (lower + upper) / 2).max(axis=1) < (upper - lower).max()
        in_sight = rival.points[np.logical_and.accumulate(near)]
        marks += plot.path(in_sight, color, rival.method.name, ticks, width=4.5 / place**0.5)
    marks += [
        Line(segments(points[:-1], origins), "theta", dash="dotted", dots=0.1),
        Line(segments(origins, ends), "budget", dots=3),
        Line(segments(points[1:], outside), "budget", dash="dotted", dots=3),
        Line(segments(outside, outside), "budget", "before projection", width=1, dots=4.5),
        *(
            Line(each_step(plot.place(drawing.points)), "theory", drawing.label, "dashed")
            for drawing in run.method.drawings(run)
        ),
        *plot.path(run.points, "theta", run.method.name, ticks),
    ]
    paths = "Both paths" if len(runs) == 2 else "Each method's path"
    return plot.view("Each step, and its projection" if projected.any() else paths, marks)


def _series(runs: Runs, measure: Measure, series: Sequence[Array]) -> list[Trail]:
    """The bounds, then each run's series, with that of the run to follow on top."""
    ticks, bounds, curves = len(runs[0].points), [], []
    for run, values, color in reversed(list(zip(runs, series, _COLORS, strict=False))):
        curves.append(Trail(padded(values, ticks), color, run.method.label, width=2.3))
        if runs[0].guarantees and (drawn := run.drawn_bound(measure)):
            bounds.append(Trail(padded(drawn[1], ticks), color, drawn[0], dash="dashed", head=0))
    return [*bounds, *curves]


def _log_axis(trails: Sequence[Trail]) -> Axis:
    return Axis.around("", *(trail.y for trail in trails), log=True)


def _gap_axis(run: DescentRun, gaps: Array) -> Axis:
    # A run that blows up leaves by the top, so that its start stays on the axis.
    ceiling = min(max(1e4 * run.gaps[0], np.nanmax(run.gaps)), 1e12 * run.gaps[0], HUGE / 10)
    floor = max(1e-3 * run.properties.rounding, 1e-14 * run.gaps[0])
    return Axis.around("", np.clip(gaps, floor, ceiling), log=True)


def _gap_view(runs: Runs) -> View:
    if runs[0].properties.no_minimum:
        marks = _series(runs, "gap", [run.values for run in runs])
        return View("The value of f", marks, Axis.around("", marks[-1].y), readout=True)
    marks = _series(runs, "gap", [run.gaps for run in runs])
    title = "The gap: no bound applies" if runs[0].guarantees else "The gap"
    if len(marks) > len(runs):
        title = "The gap, under the bound for its class"
    axis = _gap_axis(runs[0], np.concatenate([mark.y for mark in marks]))
    return View(title, marks, axis, readout=True)


def _calls_view(runs: Runs) -> View:
    """A method that takes several gradients a step may lead by steps and trail by cost."""
    run, ticks, marks = runs[0], len(runs[0].points), []
    for each, color in reversed(list(zip(runs, _COLORS, strict=False))):
        heights = each.values if run.properties.no_minimum else each.gaps
        calls = padded(np.cumsum(np.r_[0, each.calls + each.value_calls]), ticks)
        marks.append(Trail(padded(heights, ticks), color, each.method.label, x=calls, width=2.3))
    unit = "gradients and values" if any(each.value_calls.any() for each in runs) else "gradients"
    x = Axis(unit, 0, max((each.calls + each.value_calls).sum() for each in runs) or 1)
    if run.properties.no_minimum:
        return View("The value of f, by calls", marks, Axis.around("", run.values), x)
    y = _gap_axis(run, np.concatenate([mark.y for mark in marks]))
    return View("The gap, by calls to the oracle", marks, y, x)


def _rates_views(runs: Runs, colors: Mapping[str, str]) -> list[View]:
    def view(name: str, against: str, title: str, lines: Sequence[Line]) -> View:
        points = np.vstack([[100, 10], *(np.asarray(line.points) for line in lines)])
        x, y = Axis.around(against, points[:, 0], log=True), Axis.around("", points[:, 1], log=True)
        return View(title, lines, y, x, name)

    hard: dict[str, list[Line]] = {"κ": [], "1/ε": []}
    for rate in measured_rates():
        words = f", {rate.function_class.removesuffix('ly convex')}:"
        if rate.against == "κ":
            words = ", PL: slope" if rate.function_class == "PL" else ": slope"
        label = f"{rate.method.label}{words} {rate.slope:.2f}"
        color = colors.get(rate.method.title, "muted")
        dash = _CLASS_DASHES.get(rate.function_class, "solid")
        hard[rate.against].append(Line(np.c_[rate.x, rate.steps], color, label, dash, dots=3))
    own = []
    for run, color in zip(runs, _COLORS, strict=False):
        x, steps = own_rate(run)
        if len(x) > 1:
            label = f"{run.method.label}: slope {fitted_slope(x, steps):.2f}"
            own.append(Line(np.c_[x, steps], color, label, dots=3))
    return [
        view("Against κ", "κ", "Steps to ε on hard functions", hard["κ"]),
        view("Against 1/ε", "1/ε", "Steps to ε on hard functions", hard["1/ε"]),
        view("This run", "1/ε", "Steps to ε on this function", own),
    ]


def _sweep_view(run: DescentRun, sweep: StepSweep, color: str) -> View:
    first, beta = run.gaps[0], run.properties.own.beta.value
    y = Axis.around("", np.clip(sweep.gaps, 1e-12 * first, 1e4 * first), log=True)
    marks: list[Mark] = []
    for share in (1, 2):
        marks.append(Line(np.c_[[share / beta] * 2, [y.low, y.high]], "theory", dash="dashed"))
        marks.append(Point(np.array([share / beta, y.high]), "theory", f"{share}/β", "none"))
    own = np.array([run.size, np.clip(sweep.gaps[-1], y.low, y.high)])
    marks += [Line(np.c_[sweep.sizes, sweep.gaps][:-1], color), Point(own, color, "η", "ring", 6)]
    title = f"Gradient descent's gap after {sweep.count} steps"
    return View(title, marks, y, Axis("η", 0, 1.03 * sweep.sizes.max()))


def _caption(run: DescentRun) -> Caption:
    templates = [
        "The next step stays in the domain, and takes the gap from {gap} to {next}.",
        "The next step leaves the domain. Projection moves it back by {back}, and the gap goes "
        "from {gap} to {next}.",
        "The next step raises the gap from {gap} to {next}.",
        "The run ends with a gap of {gap}.",
        "The function has no minimum here, so there is no gap to measure.",
        "θ has reached a minimizer: the gap is 0, to within rounding.",
        "The gap is past 10³⁰.",
        "θ is outside the domain, where it has no gap.",
        "The next step lands outside the domain, and is not projected back.",
    ]
    if run.properties.unconstrained:
        templates[0] = "The next step takes the gap from {gap} to {next}."
    rises = np.diff(run.gaps) > run.properties.rounding
    arrived = run.gaps[:-1] <= 1e-14 * (abs(run.properties.minimum) + 1e-16 * run.gaps[0])
    choice = np.r_[np.select([rises, arrived, run.corrections > 0], [2, 5, 1], 0), 3]
    choice[np.isnan(run.gaps)] = 4
    choice[run.gaps >= HUGE] = 6
    choice[:-1][run.outside[1:]] = 8
    choice[run.outside] = 7
    values = {"gap": run.gaps, "next": np.r_[run.gaps[1:], 0], "back": np.r_[run.corrections, 0]}
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
