"""What each kind of mark adds to a sketch. Nothing after the figure's tick is drawn."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from pltool._render.figure.drawing import Area, Curve, Dots, Symbol
from pltool._render.figure.frame import value_at
from pltool._render.figure.matrix import draw_matrix
from pltool._render.figure.palette import INK, color_of
from pltool._render.figure.sketch import POINTS_PER_PIXEL, Label, Sketch
from pltool._render.figure.surfaces import draw_field, draw_heatmap, draw_region
from pltool._render.thinning import with_extremes
from pltool._scene import (
    Arrow,
    Band,
    Boxes,
    Field,
    Handle,
    Heatmap,
    Line,
    Matrix,
    Point,
    Region,
    Trail,
)
from pltool._scene.marks import Numbers

_SYMBOLS: dict[str, Symbol] = {
    "dot": "circle",
    "ring": "ring",
    "star": "star",
    "cross": "cross",
    "diamond": "diamond",
}
_NEAR_MARGIN = 0.88
_THINNEST_NAMED = 0.02
_SHORTEST_ARROW = 0.015
_MOST_BAND_TICKS = 2000
_SMALLEST_SHAPE = 0.01


def _trail(mark: Trail, sketch: Sketch) -> None:
    x = sketch.clock if mark.x is None else sketch.so_far(mark.x)
    points, color = np.c_[x, sketch.so_far(mark.y)], color_of(mark.color)
    width = POINTS_PER_PIXEL * mark.width
    sketch.layers.append(Curve(points, color, width, mark.label, mark.dash, mark.opacity))
    # On a chart the dot only marks the playhead, unless it is all that there is.
    is_lone = np.isfinite(points[:, 1]).sum() == 1
    radius = POINTS_PER_PIXEL * (max(mark.head, 3) if is_lone else mark.head)
    has_head = radius > 0 and (mark.x is not None or is_lone)
    if has_head:
        last = points[np.isfinite(points[:, 1])] if is_lone else points[-1:]
        sketch.layers.append(Dots(last, color, radius, opacity=mark.opacity))
    _name_curve(mark.label, mark.color, points, sketch, radius * has_head)


def _line(mark: Line, sketch: Sketch) -> None:
    points, color = sketch.now(mark.points), color_of(mark.color)
    outline = np.vstack([points, points[:1]]) if mark.closed else points
    if mark.fill:
        sketch.layers.append(Area(outline[~np.isnan(outline).any(axis=1)], color, mark.fill))
    if mark.width:
        width = POINTS_PER_PIXEL * mark.width
        sketch.layers.append(Curve(outline, color, width, mark.label, mark.dash, mark.opacity))
    radius = POINTS_PER_PIXEL * mark.dots
    if radius:
        name = "" if mark.width else mark.label
        sketch.layers.append(Dots(points, color, radius, name, opacity=mark.opacity))
    if mark.width and not mark.closed:
        _name_curve(mark.label, mark.color, points, sketch, radius)
        return
    shown = points[sketch.shows(points)]
    # An outline that has shrunk to nothing leaves nothing to name.
    if len(shown) and (radius or np.ptp(sketch.shares(shown), axis=0).max() > _SMALLEST_SHAPE):
        sketch.labels.append(Label(mark.label, mark.color, shown[-1:], gap=radius + 1))


def _name_curve(text: str, role: str, points: Numbers, sketch: Sketch, radius: float) -> None:
    """At the last place where it shows, which is beside the plot if it gets that far."""
    points, view = points[~np.isnan(points).any(axis=1)], sketch.view
    if not text or len(points) == 0:
        return
    if view.y.log and points[-1, 1] <= 0:
        text += " = 0" if points[-1, 1] == 0 else " < 0"  # The axis has no place for it.
    shares = sketch.shares(points)
    if view.y.log:
        shares[:, 1] = np.maximum(shares[:, 1], 0)
    shown = np.flatnonzero(np.all(np.abs(shares - 0.5) <= 0.5 + 1e-9, axis=1))
    # It may leave the plot, or cross it, between two of its points.
    start = shown[-1] if len(shown) else max(len(shares) - 2, 0)
    piece = np.linspace(shares[start], shares[min(start + 1, len(shares) - 1)], 2000)
    piece = piece[np.all(np.abs(piece - 0.5) <= 0.5 + 1e-9, axis=1)]
    if len(piece) == 0:
        return
    across, up = piece[-1:].T
    end = np.c_[value_at(sketch.x, across), value_at(view.y, up)]
    is_chart = not (view.equal or view.bare)
    if is_chart and across[0] >= _NEAR_MARGIN:
        sketch.labels.append(Label(text, role, end, "margin"))
    else:
        sketch.labels.append(Label(text, role, end, gap=radius + 1.5))


def _band(mark: Band, sketch: Sketch) -> None:
    x, lower, upper = sketch.clock, sketch.so_far(mark.lower), sketch.so_far(mark.upper)
    kept = np.arange(len(x))
    if len(x) > _MOST_BAND_TICKS:
        kept = with_extremes(np.linspace(0, len(x) - 1, _MOST_BAND_TICKS, dtype=int), lower, upper)
    kept = kept[~np.isnan(lower[kept] + upper[kept])]
    if len(kept) == 0:
        return
    bottom, top = np.c_[x, lower][kept], np.c_[x, upper][kept]
    if len(x) == 1:  # One round fills the axis.
        bottom, top = (
            np.c_[[sketch.x.low, sketch.x.high], edge[[0, 0]]] for edge in (lower, upper)
        )
    outline = np.vstack([top, bottom[::-1]])
    sketch.layers.append(Area(outline, color_of(mark.color), mark.opacity, mark.label))
    if not mark.label:
        return
    if mark.opacity > 0.5:  # Stacked bands may be the same grey.
        sketch.layers.append(Curve(top, INK, 0.4))
    low, high = (np.clip(sketch.shares(edge)[:, 1], 0, 1) for edge in (bottom, top))
    middles = np.c_[top[:, 0], value_at(sketch.view.y, (low + high) / 2)]
    thickest = np.argmax(high - low)
    if high[-1] - low[-1] < _THINNEST_NAMED < (high - low)[thickest] / 4:
        sketch.labels.append(Label(mark.label, mark.color, middles[[thickest]], "on"))
    else:
        sketch.labels.append(Label(mark.label, mark.color, middles[-1:], "margin"))


def _boxes(mark: Boxes, sketch: Sketch) -> None:
    stage, color = int(sketch.now(mark.stage)), color_of(mark.color)
    corners = mark.corners[mark.stages <= stage if mark.lasting else mark.stages == stage]
    if len(corners) == 0:
        return
    rings = np.stack([corners[:, [0, 1, 1, 0, 0]], corners[:, [2, 2, 3, 3, 2]]], axis=-1)
    outlines = np.pad(rings, [(0, 0), (0, 1), (0, 0)], constant_values=np.nan).reshape(-1, 2)
    if mark.lasting:
        sketch.layers.append(Curve(outlines, color, 0.3, "earlier boxes", opacity=0.6))
        return
    joined = np.where(np.isnan(outlines), rings[0, 0], outlines)
    sketch.layers += [Area(joined, color, 0.25), Curve(outlines, color, 0.5, "boxes")]
    # A box that has closed in on a point must still be seen.
    sizes = (sketch.shares(rings[:, 2]) - sketch.shares(rings[:, 0])).max(axis=1)
    if (tiny := sizes < _SMALLEST_SHAPE).any():
        sketch.layers.append(Dots(rings[tiny, :4].mean(axis=1), color, 1, symbol="square"))


def _point(mark: Point, sketch: Sketch) -> None:
    at, radius = sketch.now(mark.at)[None], POINTS_PER_PIXEL * mark.size
    if mark.symbol != "none":
        symbol = _SYMBOLS[mark.symbol]
        sketch.layers.append(Dots(at, color_of(mark.color), radius, mark.label, symbol))
    sketch.labels.append(Label(mark.label, mark.color, at, mark.side, radius + 1))


def _arrow(mark: Arrow, sketch: Sketch) -> None:
    ends = np.array([sketch.now(mark.tail), sketch.now(mark.head)])
    if np.linalg.norm(np.diff(sketch.shares(ends), axis=0)) > _SHORTEST_ARROW:
        sketch.layers.append(Curve(ends, color_of(mark.color), 1.1, mark.label, arrow=True))
        _name_curve(mark.label, mark.color, ends, sketch, 1)


def _handle(mark: Handle, sketch: Sketch) -> None:
    """Only one that stands for a point, such as the start. The rest are controls."""
    if mark.label and mark.origin is None:
        name = re.sub(r"^drag\b(.*)", r"\1 as set", mark.label).strip()
        _point(Point(mark.at, mark.color, name, "ring"), sketch)


PAINTERS: dict[type, Callable[[Any, Sketch], None]] = {
    Field: draw_field,
    Heatmap: draw_heatmap,
    Region: draw_region,
    Line: _line,
    Trail: _trail,
    Band: _band,
    Boxes: _boxes,
    Point: _point,
    Arrow: _arrow,
    Matrix: draw_matrix,
    Handle: _handle,
}
BACKGROUNDS = Field, Heatmap, Region
