"""The paths of a race on the function, with the parts of the current step."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.descent.run import DescentRun
from pltool._engine.domains import Simplex
from pltool._engine.methods.protocol import Drawing
from pltool._labs.common.function_plot import FunctionPlot
from pltool._labs.descent.ideas import draws_each_step, each_step
from pltool._labs.descent.triangle import TrianglePlot
from pltool._scene import Arrow, Line, Mark, Moving, Point, View

_ARROW_SHARE = 0.13


def path_view(
    entrants: Sequence[tuple[DescentRun, str]], axes: tuple[int, int], is_race: bool
) -> View:
    """Each run comes with its colour. In a race, the rivals draw their own ideas too."""
    (run, _), *rivals = entrants
    f, ticks = run.properties, len(run.points)
    left = norm(f.domain.project(run.unprojected) - run.unprojected) > 0
    beyond = np.vstack([run.unprojected[left], run.points[run.outside]])
    is_triangle = isinstance(f.domain, Simplex) and len(f.start) == 3
    plot = (TrianglePlot if is_triangle else FunctionPlot)(f, axes, beyond if len(beyond) else None)

    marks = _other_minimizer(run, plot)
    lower, upper = plot.plane.bounds
    for place, (rival, color) in enumerate(rivals, start=1):
        # A rival that has run away would only paint over the picture.
        near = np.abs(rival.points - (lower + upper) / 2).max(axis=1) < (upper - lower).max()
        in_sight = rival.points[np.logical_and.accumulate(near)]
        # Each is thinner than the last, so that all show where they coincide.
        width = (4 if len(rivals) == 1 and not is_race else 3.5) / place**0.5
        marks += plot.path(in_sight, color, rival.name, ticks, width=width)
        if is_race:
            marks += [
                _drawn(each._replace(label=""), plot, color, ticks) for each in _drawings(rival)
            ]
    marks += [
        *_step_marks(run, plot),
        *(replace(_drawn(each, plot, "", ticks), denotes="d s") for each in _drawings(run)),
        *plot.path(run.points, "theta", run.name, ticks, "θ"),
    ]
    paths = "Both paths" if len(entrants) == 2 else "Each method's path"
    title = "Each step, and its projection" if left.any() and not is_race else paths
    return replace(plot.view(title, marks), when_lit=_gradient_marks(run, plot))


def _gradient_marks(run: DescentRun, plot: FunctionPlot) -> list[Mark]:
    """Its direction only, since its length is not a distance."""
    if not draws_each_step(run):
        return []
    ticks, (lower, upper) = len(run.points), plot.plane.bounds
    lengths = norm(run.gradients)[:, None]
    directions = run.gradients / np.where(lengths > 0, lengths, np.nan)
    reach = _ARROW_SHARE * (upper - lower).max() * directions
    tails, heads = (each_step(plot.place(at), ticks) for at in (run.origins, run.origins + reach))
    return [Arrow(tails, heads, "g0", "g", "∇f g")]


def _other_minimizer(run: DescentRun, plot: FunctionPlot) -> list[Mark]:
    """Where the run ends as low as the marked minimizer, but far from it."""
    if not (run.gaps[-1] < 1e-8 * run.gaps[0] and run.distances[-1] > 0.15 * run.distances[0]):
        return []
    return [Point(plot.place(run.points[-1]), "ink", "", "star", 6)]


def _drawings(run: DescentRun) -> list[Drawing]:
    return run.method.drawings(run) if draws_each_step(run) else []


def _drawn(drawing: Drawing, plot: FunctionPlot, color: str, ticks: int) -> Line:
    places = plot.place(drawing.points)
    if drawing.heights is not None:
        places[..., 1] = drawing.heights
    lines = each_step(np.clip(places, -1e12, 1e12), ticks)
    if drawing.look == "tried":
        return Line(
            lines, color or "budget", drawing.label, "dotted", width=1, dots=2.5 if color else 4
        )
    if drawing.look == "rays":
        return Line(lines, color or "budget", drawing.label, width=1.2)
    return Line(lines, color or "theory", drawing.label, "dashed", width=1.5)


def _step_marks(run: DescentRun, plot: FunctionPlot) -> list[Mark]:
    ticks, projected = len(run.points), run.corrections > 0
    origins, ends, points = map(plot.place, (run.origins, run.unprojected, run.points))

    def segments(tails: Array, heads: Array) -> Moving:
        return each_step(np.stack([tails, heads], axis=1), ticks)

    outside = np.where(projected[:, None], ends, np.nan)
    history = np.stack([origins, outside, points[1:], np.nan * ends], axis=1)[projected][:40]
    label = "before prox" if run.splitting.weight else "before projection"
    return [
        Line(history.reshape(-1, 2), "theta", width=1, opacity=0.22),
        Line(points[:60], "theta", width=0, dots=2.5, opacity=0.35),
        Line(segments(points[:-1], origins), "theta", dash="dotted", dots=0.1, denotes="p m"),
        Line(segments(origins, ends), "budget", dots=3, denotes="θ′ η"),
        Line(segments(outside, points[1:]), "budget", dash="dotted", dots=3, denotes="Π soft"),
        Line(segments(outside, outside), "budget", label, width=1, dots=4.5, denotes="θ′"),
    ]
