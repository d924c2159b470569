"""The picture of a descent run."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.methods.projected_descent import descend
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory import descent as claims
from pltool._engine.theory.check import Claim
from pltool._labs.common.terrain import Terrain
from pltool._labs.descent.checks import Judged
from pltool._labs.descent.rates import Measured, measured_rates, steps_until
from pltool._labs.descent.run import Run
from pltool._scene import Axis, Caption, Line, Mark, Moving, Point, Scene, Trail, View
from pltool._scene.marks import Dash

NAMES = {"gradient": "gradient descent", "nesterov": "Nesterov"}

_SHORT_NAMES = {"gradient": "gradient", "nesterov": "Nesterov"}
_GAP_BOUNDS = {
    "gradient": {claims.PL: "PL bound", claims.POWER: "KŁ bound", claims.CONVEX: "1/k bound"},
    "nesterov": {claims.NESTEROV_STRONG: "√κ bound", claims.NESTEROV_CONVEX: "1/k² bound"},
}
_CLASS_DASHES: dict[str, Dash] = {"convex": "dashed", "smooth": "dotted", "PL": "dotted"}
_SWEPT_STEPS = 30


@dataclass(frozen=True)
class StepSweep:
    """Gradient descent's gap after a few steps, for many step sizes and lastly the run's own."""

    count: int
    sizes: Array
    gaps: Array


def sweep_steps(properties: FunctionProperties, size: float, steps: int) -> StepSweep:
    count = min(steps, _SWEPT_STEPS)
    sizes = np.r_[np.linspace(0, 2.5, 101) / properties.own.beta.value, size]
    starts = np.tile(properties.start, (len(sizes), 1))
    each_size: Any = sizes[:, None]
    *_, last = islice(
        descend(properties.objective.gradient, properties.domain, starts, each_size), count
    )
    return StepSweep(count, sizes, properties.gaps(last.landing))


def descent_scene(
    run: Run, rival: Run, judged: Mapping[Claim, Judged], sweep: StepSweep, axes: tuple[int, int]
) -> Scene:
    ticks = len(run.points)
    colors = {run.method.kind: "theta", rival.method.kind: "other"}

    def series_view(title: str, claim: Claim) -> View:
        observed, bound, color = judged[claim].observed, judged[claim].bound, colors["gradient"]
        marks = [Trail(padded(observed, ticks), color, "gradient")]
        if bound is not None:
            marks.append(Trail(padded(bound, ticks), color, "bound", dash="dashed", head=0))
        return View(title, marks, Axis.around("", *(mark.y for mark in marks), log=True))

    panels = {
        "theta": [_path_view(run, rival, axes)],
        "gap": [_gap_view(run, rival, judged, colors)],
        "rates": _rates_views(run, rival, colors),
        "size": [_sweep_view(run, sweep, colors["gradient"])],
        "flat": [series_view("The least ‖∇f‖² or D so far", claims.STATIONARY)],
        "distance": [series_view("Distance to the minimizer", claims.CONTRACTION)],
    }
    about_the_step = run.instability or run.method.step is not None
    layout = ["theta gap", "theta size" if about_the_step else "theta rates"]
    seconds = float(np.clip(ticks / 3, 6, 20))
    return Scene(
        panels, layout, [1, 1.05], Moving(np.arange(ticks)), _caption(run), "Step", seconds
    )


def _path_view(run: Run, rival: Run, axes: tuple[int, int]) -> View:
    ticks, projected = len(run.points), run.corrections > 0
    terrain = Terrain(run.properties, axes, run.unprojected[projected] if projected.any() else None)
    origins, ends = terrain.place(run.origins), terrain.place(run.unprojected)
    points = terrain.place(run.points)

    def each_step(tails: Array, heads: Array) -> Moving:
        """A tick shows the step that leaves it, and the last tick the one that arrived."""
        segments = np.stack([tails, heads], axis=1)
        return Moving(padded(np.concatenate([segments, segments[-1:]]), ticks))

    lower, upper = terrain.plane.bounds
    # A rival that has run away would only paint over the picture.
    near = np.abs(rival.points - (lower + upper) / 2).max(axis=1) < (upper - lower).max()
    in_sight = rival.points[np.logical_and.accumulate(near)]
    outside = np.where(projected[:, None], ends, np.nan)
    history = np.stack([origins, outside, points[1:], np.nan * ends], axis=1)[projected][:40]
    marks: list[Mark] = [
        Line(history.reshape(-1, 2), "theta", width=1, opacity=0.22),
        Line(points[:60], "theta", width=0, dots=2.5, opacity=0.35),
        *terrain.path(in_sight, "other", NAMES[rival.method.kind], ticks, width=4.5),
        Line(each_step(points[:-1], origins), "theta", dash="dotted", dots=0.1),
        Line(each_step(origins, ends), "budget", dots=3),
        Line(each_step(points[1:], outside), "budget", dash="dotted", dots=3),
        Line(each_step(outside, outside), "budget", "before projection", width=1, dots=4.5),
        *terrain.path(run.points, "theta", NAMES[run.method.kind], ticks),
    ]
    title = "Each step, and its projection" if projected.any() else "Both paths"
    return terrain.view(title, marks)


def _gap_view(
    run: Run, rival: Run, judged: Mapping[Claim, Judged], colors: Mapping[Any, str]
) -> View:
    ticks, properties = len(run.points), run.properties
    bounds, curves = [], []
    for each in (rival, run):
        kind = each.method.kind
        series = padded(each.values if properties.no_minimum else each.gaps, ticks)
        curves.append(Trail(series, colors[kind], _SHORT_NAMES[kind], width=2.3))
        known = {
            label: padded(bound, ticks)
            for claim, label in _GAP_BOUNDS[kind].items()
            if claim in judged and (bound := judged[claim].bound) is not None
        }
        # A class's own bound comes first, and those that it implies are left to the verdicts.
        for label, bound in list(known.items())[:1]:
            bounds.append(Trail(bound, colors[kind], label, dash="dashed", head=0))
    if properties.no_minimum:
        return View("The value of f", curves, Axis.around("", curves[-1].y), readout=True)
    shown = np.concatenate([mark.y for mark in (*bounds, curves[1], curves[0])])
    # A run that blows up leaves by the top, so that its start stays on the axis.
    ceiling = min(max(1e4 * run.gaps[0], np.nanmax(run.gaps)), 1e12 * run.gaps[0])
    shown = np.clip(shown, max(1e-3 * properties.rounding, 1e-14 * run.gaps[0]), min(ceiling, 1e29))
    title = "The gap, under the bound for its class" if bounds else "The gap: no bound applies"
    return View(title, [*bounds, *curves], Axis.around("", shown, log=True), readout=True)


def _rates_views(run: Run, rival: Run, colors: Mapping[Any, str]) -> list[View]:
    def view(name: str, against: str, title: str, curves: Mapping[str, Measured]) -> View:
        marks = [
            Line(
                np.c_[each.x, each.steps],
                colors[each.method],
                f"{label} {each.slope:.2f}",
                _CLASS_DASHES.get(each.function_class, "solid"),
                dots=3,
            )
            for label, each in curves.items()
        ]
        x = Axis.around(against, 100, *(each.x for each in curves.values()), log=True)
        y = Axis.around("", 10, *(each.steps for each in curves.values()), log=True)
        return View(title, marks, y, x, name)

    by_kappa = {
        "gradient, PL: slope" if each.function_class == "PL" else _slope_label(each): each
        for each in measured_rates()
        if each.against == "κ"
    }
    by_accuracy = {
        f"{_SHORT_NAMES[each.method]}, {each.function_class.removesuffix('ly convex')}:": each
        for each in measured_rates()
        if each.against == "1/ε"
    }
    own = {_slope_label(each): each for each in map(_own_rate, (run, rival)) if len(each.x) > 1}
    return [
        view("Against κ", "κ", "Steps to ε on hard functions", by_kappa),
        view("Against 1/ε", "1/ε", "Steps to ε on hard functions", by_accuracy),
        view("This run", "1/ε", "Steps to ε on this function", own),
    ]


def _slope_label(measured: Measured) -> str:
    return f"{_SHORT_NAMES[measured.method]}: slope"


def _own_rate(run: Run) -> Measured:
    lowest = max(run.gaps[-1], run.properties.rounding, 1e-30)
    accuracies = np.geomspace(max(run.gaps[0] / 2, lowest), lowest * 1.01, 8)
    steps = steps_until(run.gaps, accuracies)
    reached = (steps > 0) & (run.gaps[0] > 4 * lowest)
    return Measured("", run.method.kind, "1/ε", "", 1 / accuracies[reached], steps[reached])


def _sweep_view(run: Run, sweep: StepSweep, color: str) -> View:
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


def _caption(run: Run) -> Caption:
    templates = [
        "The next step stays in the domain, and takes the gap from {gap} to {next}.",
        "The next step leaves the domain. Projection moves it back by {back}, and the gap goes "
        "from {gap} to {next}.",
        "The next step overshoots: the gap rises from {gap} to {next}.",
        "The run ends with a gap of {gap}.",
        "The function has no minimum here, so there is no gap to measure.",
        "θ has reached a minimizer: the gap is 0, to within rounding.",
        "The gap is past 10³⁰.",
    ]
    if run.properties.unconstrained:
        templates[0] = "The next step takes the gap from {gap} to {next}."
    rises = np.diff(run.gaps) > run.properties.rounding
    arrived = run.gaps[:-1] <= 1e-14 * (abs(run.properties.minimum) + 1e-16 * run.gaps[0])
    choice = np.r_[np.select([rises, arrived, run.corrections > 0], [2, 5, 1], 0), 3]
    choice[np.isnan(run.gaps)] = 4
    choice[run.gaps >= 1e30] = 6
    values = {"gap": run.gaps, "next": np.r_[run.gaps[1:], 0], "back": np.r_[run.corrections, 0]}
    return Caption(templates, Moving(choice), {name: Moving(each) for name, each in values.items()})
