"""A drawing as an SVG, PDF or PNG file. In the first two, text is text."""

import io
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pltool._engine.core.errors import FieldError
from pltool._render.figure.compose import compose
from pltool._render.figure.drawing import Area, Curve, Dots, Drawing, Layer, Shading, Text
from pltool._render.figure.frame import EDGE, TICK_GAP, TICK_LENGTH, Frame
from pltool._render.figure.lettering import SIZE, TITLE_SIZE, families_for, printable
from pltool._render.figure.palette import INK, PAPER, color_of
from pltool._render.figure.request import FigureRequest
from pltool._scene import Scene
from pltool._scene.marks import Numbers

MOST_PIXELS = 100_000_000
_DASHES: dict[str, Any] = {"solid": "-", "dashed": (0, (4, 2.5)), "dotted": (0, (1, 1.8))}
_MARKERS = {
    "circle": ("o", 1),
    "ring": ("o", 1),
    "star": ("*", 1.35),
    "cross": ("X", 1.1),
    "diamond": ("D", 0.85),
    "square": ("s", 0.9),
    "up": ("^", 1.15),
    "down": ("v", 1.15),
}
"""Each with the size at which it looks as large as a dot."""
_SETTINGS = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pltool",
    "pdf.fonttype": 42,  # Journals refuse Type 3.
    "text.parse_math": False,
    "font.size": SIZE,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": color_of("muted"),
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "hatch.linewidth": 0.3,
    "agg.path.chunksize": 10_000,
}
# With no date in it, the same figure is the same file.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_file(scene: Scene, request: FigureRequest, kind: str) -> bytes:
    drawing, dpi = compose(scene, request), request.dpi
    frame = drawing.frame
    if kind == "png" and frame.width * frame.height * (dpi / 72) ** 2 > MOST_PIXELS:
        raise FieldError(
            "dpi", f"the picture would be past the limit of {MOST_PIXELS:,} pixels. Lower it."
        )
    words = [*frame.title, frame.x.axis.label, frame.y.axis.label]
    words += [line for text in drawing.texts for line in text.lines]
    fonts = {"font.family": [*families_for(printable("".join(words))), "sans-serif"]}
    file = io.BytesIO()
    # The default style comes first, since the user's own settings could move or restyle the text.
    with matplotlib.style.context(["default", _SETTINGS | fonts]):
        figure = matplotlib_figure(drawing)
        figure.savefig(file, format=kind, dpi=dpi, metadata=_METADATA.get(kind))
    return file.getvalue()


def matplotlib_figure(drawing: Drawing) -> Figure:
    """Its axes count in points of the page."""
    frame = drawing.frame
    figure = Figure(figsize=(frame.width / 72, frame.height / 72))
    x, y = frame.x, frame.y
    axes = figure.add_axes(
        (
            x.start / frame.width,
            y.start / frame.height,
            x.length / frame.width,
            y.length / frame.height,
        )
    )
    for order, layer in enumerate(drawing.layers):
        _draw(axes, layer, frame, 1 + order / len(drawing.layers))
    for text in drawing.texts:
        _write(axes, text, frame)
    for axis, scale in ((axes.xaxis, x), (axes.yaxis, y)):
        axis.set_ticks(scale.place(np.array(list(scale.ticks))), list(scale.ticks.values()))
        axis.set_label_text(printable(scale.axis.label))
        axis.labelpad = TICK_GAP
    axes.set(xlim=(x.start, x.end), ylim=(y.start, y.end), axisbelow=True)
    muted = color_of("muted")
    axes.tick_params(length=TICK_LENGTH, pad=TICK_GAP, width=0.5, color=muted, labelcolor=INK)
    if frame.bare:
        axes.set_axis_off()
    elif drawing.ruled:
        axes.grid(axis="y", color=color_of("grid"), linewidth=0.5)
    corner = EDGE / frame.width, 1 - EDGE / frame.height
    figure.text(*corner, "\n".join(frame.title), size=TITLE_SIZE, va="top")
    return figure


def _draw(axes: Axes, layer: Layer, frame: Frame, order: float) -> None:
    if isinstance(layer, Shading):
        z = np.ma.masked_invalid(np.clip(layer.z, layer.levels[0], layer.levels[-1]))
        x, y = frame.x.place(layer.x), frame.y.place(layer.y)
        bands = axes.contourf(x, y, z, layer.levels, colors=layer.colors, zorder=order)
        bands.set(edgecolor="face", linewidth=0.2)  # or a viewer shows seams between them
        return
    places = frame.places(layer.points)
    style: dict[str, Any] = {"color": layer.color, "alpha": layer.opacity, "zorder": order}
    if isinstance(layer, Area):
        axes.fill(*places.T, linewidth=0, **style)
        if layer.hatch:
            axes.fill(
                *places.T,
                fill=False,
                linewidth=0,
                hatch="////",
                edgecolor=layer.hatch,
                zorder=order,
            )
    elif isinstance(layer, Dots):
        marker, scale = _MARKERS[layer.symbol]
        is_ring = layer.symbol == "ring"
        style |= {"markerfacecolor": "none" if is_ring else layer.color, "markeredgewidth": is_ring}
        size, shown = 2 * scale * layer.radius, places[frame.holds(places)]
        axes.plot(*shown.T, marker, markersize=size, clip_on=False, **style)
    else:
        _stroke(axes, layer, places, frame, style)


def _stroke(axes: Axes, curve: Curve, places: Numbers, frame: Frame, style: dict[str, Any]) -> None:
    if curve.arrow and frame.holds(places[1]):
        way = places[1] - places[0]
        barb = min(5.5 / float(np.linalg.norm(way)), 1) * way
        base, side = places[1] - barb, 0.42 * np.array([-barb[1], barb[0]])
        axes.fill(*np.array([places[1], base + side, base - side]).T, linewidth=0, **style)
        places = np.array([places[0], base])
    style |= {"linewidth": curve.width, "linestyle": _DASHES[curve.dash]}
    axes.plot(*places.T, solid_capstyle="round", **style)


def _write(axes: Axes, text: Text, frame: Frame) -> None:
    at = frame.places(np.array(text.at))
    leader = {
        "arrowstyle": "-",
        "color": color_of("muted"),
        "linewidth": 0.3,
        "shrinkA": 0,
        "shrinkB": 1,
    }
    veil = {"facecolor": PAPER, "alpha": 0.75, "linewidth": 0, "pad": 0.6, "visible": text.backed}
    axes.annotate(
        "\n".join(text.lines),
        tuple(at),
        tuple(at + text.offset),
        color=text.color,
        size=text.size,
        ha="center" if text.centred else "left",
        va="center",
        arrowprops=leader | {"relpos": (0.5 * text.centred, 0.5)} if text.leader else None,
        bbox=veil,
        annotation_clip=False,
    )
