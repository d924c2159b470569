"""A drawing as a Plotly figure, whose traces hold the run's own numbers."""

import math
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pltool._render.figure.drawing import Area, Curve, Dots, Drawing, Layer, Shading, Text
from pltool._render.figure.frame import EDGE, TICK_LENGTH, Frame, Scale, shares, value_at
from pltool._render.figure.lettering import FAMILY, SIZE, TITLE_SIZE, printable
from pltool._render.figure.palette import INK, PAPER, color_of, rgb_of

_PIXELS = 96 / 72
"""To a point."""
_DASHES = {"solid": "solid", "dashed": "6px,4px", "dotted": "1.5px,3px"}
_SYMBOLS = {"ring": "circle-open", "cross": "x", "up": "triangle-up", "down": "triangle-down"}


def plotly_figure(drawing: Drawing) -> go.Figure:
    frame = drawing.frame
    margins = {
        "l": frame.x.start,
        "r": frame.width - frame.x.end,
        "b": frame.y.start,
        "t": frame.height - frame.y.end,
    }
    layout = {
        "template": "none",
        "width": round(_PIXELS * frame.width),
        "height": round(_PIXELS * frame.height),
        "margin": {side: round(_PIXELS * room) for side, room in margins.items()},
        "font": {"family": f"{FAMILY}, Verdana, sans-serif", "size": _PIXELS * SIZE, "color": INK},
        "paper_bgcolor": PAPER,
        "plot_bgcolor": PAPER,
        "showlegend": False,
        "title": {
            "text": _markup(*frame.title),
            "font": {"size": _PIXELS * TITLE_SIZE},
            "x": EDGE / frame.width,
            "y": 1 - (EDGE + (TITLE_SIZE if frame.title[1:] else 0)) / frame.height,
            "yanchor": "top",
        },
        "xaxis": _axis(frame.x, frame, ruled=False),
        "yaxis": _axis(frame.y, frame, drawing.ruled),
        "annotations": [_annotation(text, frame) for text in drawing.texts],
    }
    return go.Figure([_trace(layer) for layer in drawing.layers], layout)


def _markup(*lines: str) -> str:
    """Plotly reads tags, and TeX between dollar signs."""
    texts = (escape(printable(line), quote=False).replace("$", "&#36;") for line in lines)
    return "<br>".join(texts)


def _rgba(color: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*rgb_of(color), opacity)


def _axis(scale: Scale, frame: Frame, ruled: bool) -> dict[str, Any]:
    axis = scale.axis
    return {
        "visible": not frame.bare,
        "type": "log" if axis.log else "linear",
        "range": [math.log10(end) if axis.log else end for end in (axis.low, axis.high)],
        "title": {"text": _markup(axis.label), "font": {"size": _PIXELS * SIZE}, "standoff": 3},
        "tickvals": list(scale.ticks),
        "ticktext": list(scale.ticks.values()),
        "ticks": "outside",
        "ticklen": _PIXELS * TICK_LENGTH,
        "tickcolor": color_of("muted"),
        "linecolor": color_of("muted"),
        "showline": True,
        "showgrid": ruled,
        "gridcolor": color_of("grid"),
        "zeroline": False,
    }


def _trace(layer: Layer) -> go.Scatter | go.Heatmap:
    named = {"name": _markup(layer.name), "hoverinfo": "all" if layer.name else "skip"}
    if isinstance(layer, Shading):
        low, high = layer.levels[[0, -1]]
        stops = (layer.levels - low) / (high - low)
        colors = [*layer.colors, layer.colors[-1]]
        scale = {"colorscale": [*zip(stops, colors, strict=True)], "zmin": low, "zmax": high}
        lattice = {"x": layer.x, "y": layer.y, "z": layer.z}
        return go.Heatmap(**lattice, **scale, **named, zsmooth="best", showscale=False)
    x, y = np.where(np.isfinite(layer.points), layer.points, np.nan).T
    return go.Scatter(x=x, y=y, showlegend=bool(layer.name), **named, **_style(layer))


def _style(layer: Curve | Area | Dots) -> dict[str, Any]:
    if isinstance(layer, Area):
        tint = _rgba(layer.color, layer.opacity)
        lines = {"shape": "/", "size": 5, "solidity": 0.1, "fgcolor": layer.hatch, "bgcolor": tint}
        pattern = lines if layer.hatch else None
        return {"mode": "none", "fill": "toself", "fillcolor": tint, "fillpattern": pattern}
    if isinstance(layer, Dots):
        marker = {
            "symbol": _SYMBOLS.get(layer.symbol, layer.symbol),
            "size": 2 * _PIXELS * layer.radius,
            "color": layer.color,
            "line": {"width": 1.4 if layer.symbol == "ring" else 0},
        }
        return {"mode": "markers", "marker": marker, "opacity": layer.opacity, "cliponaxis": False}
    line = {"color": layer.color, "width": _PIXELS * layer.width, "dash": _DASHES[layer.dash]}
    style = {"mode": "lines", "line": line, "opacity": layer.opacity}
    if layer.arrow:
        head = {"symbol": "arrow", "angleref": "previous", "size": [0, 9], "line": {"width": 0}}
        style |= {"mode": "lines+markers", "marker": head | {"opacity": 1}}
    return style


def _annotation(text: Text, frame: Frame) -> dict[str, Any]:
    place = {}
    for name, axis, value in zip("xy", (frame.x.axis, frame.y.axis), text.at, strict=True):
        # Plotly hides one whose point is beyond the axis by as little as a rounding error.
        inside = float(value_at(axis, np.clip(shares(axis, np.array(value)), 1e-6, 1 - 1e-6)))
        place[name] = math.log10(inside) if axis.log else inside
    right, up = (_PIXELS * each for each in text.offset)
    leader = {
        "ax": right,
        "ay": -up,
        "arrowhead": 0,
        "arrowwidth": 0.4,
        "arrowcolor": color_of("muted"),
    }
    return {
        "text": _markup(*text.lines),
        "font": {"color": text.color, "size": _PIXELS * text.size},
        "xanchor": "center" if text.centred else "left",
        "yanchor": "middle",
        "align": "center" if text.centred else "left",
        "borderpad": 0,
        "borderwidth": 0,
        "bgcolor": _rgba(PAPER, 0.75 * text.backed),
        "showarrow": text.leader,
        **place,
        **(leader if text.leader else {"xshift": right, "yshift": up}),
    }
