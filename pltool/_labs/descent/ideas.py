"""A panel and a sentence for each method, which show its own idea at the current step."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.descent import sections
from pltool._engine.descent.run import DescentRun
from pltool._engine.methods.backtracking import Backtracking
from pltool._engine.methods.frank_wolfe import FrankWolfe, duality_gaps
from pltool._engine.methods.heavy_ball import HeavyBall
from pltool._engine.methods.mirror import Mirror
from pltool._engine.methods.newton import Newton
from pltool._engine.methods.subgradient import Subgradient
from pltool._engine.objectives.composite import Splitting, soft_threshold
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.simplex import band_view
from pltool._labs.descent import explanations
from pltool._labs.descent.momentum_map import momentum_map
from pltool._scene import Axis, Handle, Line, Mark, Moving, Point, View
from pltool._scene.text import variable_labels

_MOST_STEPS_DRAWN = 5000
"""Past this the timeline skips most steps, and their drawings would only cost memory."""


@dataclass(frozen=True)
class Idea:
    view: View
    sentence: str = ""
    """It opens the caption. Each {name} is one of `values`, which have a row for each step."""
    values: Mapping[str, Array] = field(default_factory=dict)


def draws_each_step(run: DescentRun) -> bool:
    return 0 < len(run.origins) <= _MOST_STEPS_DRAWN


def each_step(rows: Array, ticks: int) -> Moving:
    """A tick shows the step that leaves it, and the last tick the one that arrived."""
    return Moving(padded(np.concatenate([rows, rows[-1:]]), ticks))


def idea_of(run: DescentRun, ticks: int) -> Idea | None:
    method = run.method
    if isinstance(method, HeavyBall):
        return Idea(momentum_map(run, method))
    if not draws_each_step(run):
        return None
    if run.splitting.weight and method.proximal_name:
        return _threshold(run, ticks)
    ideas = {
        Backtracking: _trials,
        Newton: _model,
        Subgradient: _fan,
        FrankWolfe: _tangent,
        Mirror: _weights,
    }
    return ideas[type(method)](run, ticks) if type(method) in ideas else None


def of_rival(view: View, place: int, color: str) -> View:
    """In the rival's own colour, and with any drag setting its own keys."""
    click = view.click and replace(view.click, path=f"rivals.{place - 1}")
    marks = [
        replace(mark, color=color)
        if isinstance(mark, Point | Handle) and mark.color == "theta"
        else mark
        for mark in view.marks
    ]
    marks = [
        replace(mark, target=click) if click and isinstance(mark, Handle) else mark
        for mark in marks
    ]
    return replace(view, marks=marks, click=click)


def _curves(section: sections.Section, model: str, y: Axis, ticks: int) -> list[Mark]:
    def within(curve: Array) -> Moving:
        """A label stands at a curve's end, so the curve ends just past the edge of the plot."""
        inside = (curve[..., 1] >= y.low) & (curve[..., 1] <= y.high)
        kept = (
            inside
            | np.pad(inside, [(0, 0), (1, 0)])[:, :-1]
            | np.pad(inside, [(0, 0), (0, 1)])[:, 1:]
        )
        return each_step(np.where(kept[..., None], np.clip(curve, -1e3, 1e3), np.nan), ticks)

    return [
        Line(within(section.function), "g0", "f", width=2.5),
        Line(within(section.model), "theory", model, "dashed", width=1.6),
    ]


def _trials(run: DescentRun, ticks: int) -> Idea:
    section, y = sections.line_search(run), Axis("", -4.6, 2.6)
    marks = _curves(section, "limit", y, ticks)
    for trial, label in zip(section.other.swapaxes(0, 1), ("rejected", ""), strict=False):
        shown = np.c_[trial[:, 0], np.minimum(trial[:, 1], 0.9 * y.high)]
        marks.append(Point(each_step(shown, ticks), "budget", label, "cross", 6))
    marks.append(Point(each_step(section.taken[:, 0], ticks), "theta", "accepted"))
    sizes = run.extras["size"]
    return Idea(
        View(
            "The line search: f must end under the limit",
            marks,
            y,
            Axis("× η", 0, 4.4),
            explanation=explanations.LINE_SEARCH,
        ),
        "η = {size} passes the test (trials rejected: {rejected}).",
        {"rejected": np.round(np.log2(run.extras["first"] / sizes)), "size": sizes},
    )


def _model(run: DescentRun, ticks: int) -> Idea:
    section, y = sections.quadratic_model(run), Axis("", -2, 1.6)
    marks = [
        *_curves(section, "model", y, ticks),
        Point(np.zeros(2), "theta", "θ", "ring"),
        Point(each_step(np.clip(section.taken[:, 0], y.low, y.high), ticks), "theta", "next"),
    ]
    return Idea(
        View(
            "f and its quadratic model, along the step",
            marks,
            y,
            Axis("t", -0.4, 2.4),
            explanation=explanations.NEWTON_MODEL,
        ),
        "Newton takes t = {share} of its full step.",
        {"share": run.extras["share"]},
    )


def _fan(run: DescentRun, ticks: int) -> Idea | None:
    section = sections.fan(run)
    if np.isnan(section.function[..., 1]).all():
        return None
    marks: list[Mark] = [
        Line(each_step(section.model, ticks), "budget", "subgradients", width=1, opacity=0.8),
        Line(each_step(section.function, ticks), "g0", "f", width=2.5),
        Point(each_step(section.taken[:, 0], ticks), "ink", "kink", side="above"),
    ]
    title = "Across the last kink, many slopes fit"
    return Idea(
        View(title, marks, Axis("", -1.1, 1.1), Axis("", -1, 1), explanation=explanations.KINK)
    )


def _tangent(run: DescentRun, ticks: int) -> Idea:
    section, y = sections.tangent(run), Axis("", -1.1, 0.6)
    marks = [
        Line(each_step(section.other, ticks), "muted", "minimum", "dotted", width=1.5),
        *_curves(section, "tangent", y, ticks),
        Line(np.array([[1.0, 0.0], [1.0, -1.0]]), "budget", width=3),
        Point(np.array([1, -0.7]), "budget", "⟨∇f, θ − s⟩", "none"),
        Point(each_step(section.taken[:, 0], ticks), "theta", "next"),
    ]
    return Idea(
        View(
            "f and its tangent, from θ to the vertex s",
            marks,
            y,
            Axis("share", 0, 1.02),
            explanation=explanations.TANGENT,
        ),
        "The tangent falls by {fall} on the way to s.",
        {"fall": duality_gaps(run)},
    )


def variables_of(properties: FunctionProperties) -> list[str]:
    objective, dimension = Splitting.of(properties).smooth, len(properties.start)
    return variable_labels(objective.names(dimension), dimension)


def _weights(run: DescentRun, ticks: int) -> Idea:
    factors = np.where(run.origins > 0, run.points[1:] / run.origins, 1)
    title = "Each weight is multiplied, and stays above 0"
    view = band_view(title, variables_of(run.properties), padded(run.points, ticks), denotes="θ")
    return Idea(
        replace(view, explanation=explanations.MIRROR_WEIGHTS),
        "The weights are multiplied by factors from {least} to {most}.",
        {"least": factors.min(axis=1), "most": factors.max(axis=1)},
    )


def _threshold(run: DescentRun, ticks: int) -> Idea:
    sizes = run.extras.get("size", np.full(len(run.origins), run.size))
    # A coordinate that is far from 0 rests at the edge, so that the flat part stays wide.
    before = np.clip(run.unprojected / (sizes[:, None] * run.splitting.weight), -3.8, 3.8)
    places = np.stack([before, soft_threshold(before, 1.0)], axis=-1)
    names = variables_of(run.properties)
    marks: list[Mark] = [
        Line(
            np.array([[-1, -3], [1, -3], [1, 3], [-1, 3]]), "budget", width=0, closed=True, fill=0.1
        ),
        Point(np.array([0, 2.2]), "budget", "set to 0", "none", side="below"),
        Line(np.array([[-4, -3], [-1, 0], [1, 0], [4, 3]]), "ink", width=1.6),
        *(
            Point(each_step(place, ticks), "theta", name if len(names) <= 8 else "")
            for place, name in zip(places.swapaxes(0, 1), names, strict=True)
        ),
    ]
    title = "The soft threshold"
    return Idea(
        View(
            title,
            marks,
            Axis("after", -3, 3),
            Axis("before, in ηc", -4, 4),
            explanation=explanations.THRESHOLD,
        ),
        f"The soft threshold leaves {{zeros}} of {len(names)} coordinates at exactly 0.",
        {"zeros": (run.points[1:] == 0).sum(axis=1).astype(float)},
    )
