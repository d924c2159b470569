"""The picture of a landscape."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm, padded
from pltool._engine.descent.run import DescentRun
from pltool._engine.methods.gradient_descent import pl_rate
from pltool._engine.objectives.membership import (
    CONVEX,
    PL,
    STAR_CONVEX,
    STRONGLY_CONVEX,
    Membership,
)
from pltool._labs.common.explaining import explained
from pltool._labs.common.function_plot import FunctionPlot
from pltool._labs.common.proof import Panels, proof_views, with_proof
from pltool._labs.landscape.explanations import EXPLANATIONS
from pltool._scene import (
    Axis,
    Caption,
    Grids,
    Heatmap,
    Line,
    Mark,
    Moving,
    Point,
    Scene,
    Trail,
    View,
    format_number,
)

_COLORS = {STRONGLY_CONVEX: "g0", CONVEX: "g0", STAR_CONVEX: "g3", PL: "g1"}
_ALONG_STEP = np.linspace(-0.7, 2.5, 49)


def landscape_scene(classes: Sequence[Membership], run: DescentRun, axes: tuple[int, int]) -> Scene:
    refuted = {each.name: each.witness for each in classes if each.member is False}
    plot = FunctionPlot(run.properties, axes, landmarks=[*filter(len, refuted.values())])
    ticks = len(run.points)
    # One witness may refute two classes, and is then named after the wider.
    for narrow, wide in ((STRONGLY_CONVEX, CONVEX), (STAR_CONVEX, PL), (STRONGLY_CONVEX, PL)):
        if narrow in refuted and np.array_equal(refuted[narrow], refuted.get(wide, ())):
            del refuted[narrow]
    probe: list[Mark] = [
        Line(plot.place(run.points), "theta", width=0, dots=2.5, opacity=0.4),
        *plot.path(run.points, "theta", "θ", ticks),
    ]
    marks = [mark for name, ends in refuted.items() for mark in _witness(plot, name, ends)]
    contours = plot.view("Click to move the start", [*marks, *probe])
    chords = [_chord_view(run, name, ends) for name, ends in refuted.items() if len(ends) == 2]
    ratio_map = _ratio_view(plot, probe)
    panels: Panels = {
        "theta": [replace(contours, name="Contours"), ratio_map],
        "ratio": [ratio_map],
        "classes": [_classes_view(classes)],
        "step": [_step_view(run), *chords],
        "progress": [_progress_view(run)],
        "gap": [_gap_view(run)],
    }
    if proof := run.properties.proof:
        ground = plot.view("", [])
        panels = with_proof(
            panels, proof_views(proof.model, proof.minimum, plot.plane, ground, ticks)
        )
    layout = ["theta ratio classes", "theta step step"]
    clock, seconds = Moving(np.arange(ticks)), float(np.clip(ticks * 0.6, 3, 20))
    scene = Scene(panels, layout, [2, 1.2, 0.9], clock, _caption(run), "Step", seconds)
    return explained(scene, "landscape", EXPLANATIONS)


def _witness(plot: FunctionPlot, name: str, ends: Array) -> list[Mark]:
    color, places = _COLORS[name], plot.place(ends)
    if len(ends) == 1:
        return [Point(places[0], color, f"not {name}", "ring", 9)]
    return [
        Line(places, color, width=3, dots=4),
        Point(places.mean(axis=0), color, f"not {name}", "none", 5),
    ]


def _ratio_view(plot: FunctionPlot, probe: Sequence[Mark]) -> View:
    properties, plane, ratio = plot.properties, plot.plane, plot.properties.pl_ratio
    title = "PL ratio, ½‖∇f‖²/gap" if properties.unconstrained else "PL ratio, D/(2·gap)"
    label = (
        "worst: "
        f"{format_number(ratio.worst if properties.own.mu.value > 0 else round(ratio.worst, 4), 3)}"
    )
    if plane.dimension == 1:
        nodes = properties.domain.project(plane.curve_nodes)
        curve = np.c_[nodes, ratio.at(nodes)]
        worst = Point(np.r_[ratio.worst_point, ratio.worst], "ink", label, "cross")
        y = Axis.around("", 0, curve[:, 1])
        return View(title, [Line(curve, "g1"), worst], y, plane.axis(0), "PL ratio")
    # An even grid misses a minimizer in the middle, where the ratio is 0/0.
    grids = plane.grids(lambda points: ratio.at(properties.domain.project(points)), 90)
    known = grids.values[np.isfinite(grids.values)]
    high = float(known.max(initial=0)) or 1.0
    low = min(max(float(known.min(initial=high)), high * 1e-3), high / 1.5)
    logs = Grids(np.log10(np.maximum(grids.values, low / 100)), grids.extent)
    marks: list[Mark] = [Heatmap(logs, "ratio", low, high, "g1", plane.clip), *probe]
    if np.isfinite(ratio.worst):
        marks.append(Point(plane.flat(ratio.worst_point), "ink", label, "cross", 6))
    view = plane.view(title, marks, name="PL ratio")
    return replace(view, click=plane.target("start", properties.start))


def _classes_view(classes: Sequence[Membership]) -> View:
    marks: list[Mark] = []
    for row, each in enumerate(classes):
        sign = {True: "✓", False: "✗", None: "?"}[each.member]
        color = _COLORS[each.name] if each.member is False else "g2" if each.member else "muted"
        marks.append(Point(np.array([0.5, -row]), color, f"{sign} {each.name}", "none", 0, "above"))
    return View("Its classes", marks, Axis("", 0.6 - len(classes), 0.9), Axis(), bare=True)


def _step_view(run: DescentRun) -> View:
    """f along the line of each step, scaled so that the promised drop is always 1."""
    properties, ticks = run.properties, len(run.points)
    moves, promised = np.diff(run.points, axis=0), run.promised * run.size / 2
    unit = np.where(promised > 100 * properties.rounding, promised, np.nan)[:, None]
    line = run.origins[:, None] + _ALONG_STEP[:, None] * moves[:, None]
    real = (properties.objective.value(line) - run.values[:-1, None]) / unit
    inside = norm(properties.domain.project(line) - line) <= 1e-6 * norm(moves)[:, None]
    slope, bend = dot(run.gradients, moves)[:, None], dot(moves, moves)[:, None] / (2 * run.size)
    parabola = (slope * _ALONG_STEP + bend * _ALONG_STEP**2) / unit

    def moving(x: Array | float, y: Array) -> Moving:
        rows = np.stack(np.broadcast_arrays(x, y), axis=-1)
        return Moving(padded(np.concatenate([rows, rows[-1:]]), ticks))

    landed = np.diff(run.values) / unit[:, 0]
    marks: list[Mark] = [
        Line(moving(_ALONG_STEP, np.where(inside, real, np.nan)), "theta", width=2.5),
        Point(np.zeros(2), "ink", "θ", size=4),
        Point(moving(1.0, landed), "theta", "real", side="below"),
    ]
    title = "f along the step: no parabola bounds it"
    if not properties.not_smooth:
        title = "f and the β parabola, in promised drops"
        marks.insert(
            0,
            Line(moving(_ALONG_STEP, np.where(inside, parabola, np.nan)), "theory", dash="dashed"),
        )
        marks.append(
            Point(moving(1.0, -promised / unit[:, 0]), "theory", "promised", size=4, side="above")
        )
    y = Axis("", float(np.clip(np.nanmin(landed, initial=-2), -6, 0)) - 1.2, 2.2)
    return View(title, marks, y, Axis("steps", _ALONG_STEP[0], _ALONG_STEP[-1]), "Step")


def _chord_view(run: DescentRun, name: str, ends: Array) -> View:
    shares = np.linspace(0, 1, 81)
    values = run.properties.objective.value(ends[0] + shares[:, None] * (ends[1] - ends[0]))
    marks = [
        Line(np.c_[[0, 1], values[[0, -1]]], _COLORS[name], "chord", dash="dashed", dots=4),
        Line(np.c_[shares, values], "ink", "f"),
    ]
    # A chord that is nearly flat should look it.
    height = run.properties.own.beta.value * float(norm(ends[1] - ends[0])) ** 2 / 100
    y = Axis.around("", values, values.min() - height, values.min() + height)
    return View(f"Why it is not {name}", marks, y, Axis("share"), name.capitalize())


def _progress_view(run: DescentRun) -> View:
    ticks = len(run.points)
    marks = [Trail(padded(-np.diff(run.values), ticks), "theta", "real")]
    if not run.properties.not_smooth:
        promised = padded(run.promised * run.size / 2, ticks)
        marks.append(Trail(promised, "theory", "D/(2β)", dash="dashed"))
    shown = [np.maximum(mark.y, run.properties.rounding) for mark in marks]
    return View("The drop in each step", marks, Axis.around("", *shown, log=True), readout=True)


def _gap_view(run: DescentRun) -> View:
    marks = [Trail(run.gaps, "theta", "gap")]
    if not (rate := pl_rate(run)).obstacle:
        marks.append(Trail(rate.bound, "theory", "PL bound", dash="dashed", head=0))
    shown = [np.maximum(mark.y, run.properties.rounding) for mark in marks]
    return View("The gap", marks, Axis.around("", *shown, log=True), readout=True)


def _caption(run: DescentRun) -> Caption:
    properties, ticks = run.properties, len(run.points)
    promised, real = run.promised * run.size / 2, -np.diff(run.values)
    here = "" if properties.no_minimum else "The gap is {gap} and the PL ratio is {ratio}. "
    promise = (
        "With no β, nothing is promised"
        if properties.not_smooth
        else "The step is promised a drop of {promised}"
    )
    blame = ": β is too small."
    templates = [
        f"{here}{promise}, and f really drops by {{real}}.",
        f"{here}{promise}, but f drops by only {{real}}{blame}",
        "θ has reached a minimizer.",
        "θ is stuck {gap} above the minimum: no step helps here, which PL would forbid.",
        "The probe stops here" + ("." if properties.no_minimum else ", with a gap of {gap}."),
        f"{here}{promise}, but f rises by {{real}}" + ("." if properties.not_smooth else blame),
    ]
    ratios = properties.pl_ratio.at(run.points)
    broken = np.r_[real < promised * (1 - 1e-6) - properties.rounding, False] & (
        not properties.not_smooth
    )
    arrived = np.isnan(ratios) & (not properties.no_minimum)
    stuck = (ratios < 1e-9 * properties.own.beta.value) & (run.gaps > 1e-4 * run.gaps[0])
    last, rose = np.arange(ticks) == ticks - 1, np.r_[real < -properties.rounding, False]
    choice = np.select([arrived, stuck, last, rose, broken], [2, 3, 4, 5, 1], 0)
    values = {"gap": run.gaps, "ratio": ratios, "promised": promised, "real": np.abs(real)}
    moving = {name: Moving(padded(each, ticks)) for name, each in values.items()}
    return Caption(templates, Moving(choice), moving)
