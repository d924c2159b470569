"""The function as a surface that can be turned, with the probe's path on it."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.descent.run import DescentRun
from pltool._labs.common.function_plot import FunctionPlot
from pltool._labs.common.lab import Note

_SIDE = 61


def _with_holes(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.nan)


def surface_note(run: DescentRun) -> list[Note]:
    properties = run.properties
    plane = FunctionPlot(properties, (1, 2)).plane
    if plane.dimension == 1:
        return []
    nodes = plane.nodes(_SIDE, (plane.flat(plane.bounds[0]), plane.flat(plane.bounds[1])))
    if plane.clip is not None:
        nodes = properties.domain.project(nodes)  # folds the grid onto the domain, for a clean edge
    lines = {"show": True, "usecolormap": False, "color": "#5f7aa8", "project": {"z": False}}
    surface = {
        "type": "surface",
        "x": _with_holes(nodes[..., 0]),
        "y": _with_holes(nodes[..., 1]),
        "z": _with_holes(properties.objective.value(nodes)),
        "colorscale": [[0, "#5f7aa8"], [0.3, "#9db3d6"], [1, "#eef2f9"]],
        "contours": {"z": lines},
        "showscale": False,
        "opacity": 0.92,
        "name": "f",
    }
    lower, upper = plane.bounds
    seen = norm(run.points - (lower + upper) / 2) <= norm(upper - lower)
    path = {
        "type": "scatter3d",
        "x": _with_holes(run.points[seen, 0]),
        "y": _with_holes(run.points[seen, 1]),
        "z": _with_holes(run.values[seen]),
        "line": {"color": "#d6195c", "width": 6},
        "marker": {"color": "#d6195c", "size": 3},
        "name": "θ",
    }
    titles = {"xaxis": plane.axis(0).label, "yaxis": plane.axis(1).label, "zaxis": "f"}
    scene = {axis: {"title": {"text": title}} for axis, title in titles.items()}
    layout = {
        "height": 560,
        "margin": dict.fromkeys("lrtb", 0),
        "showlegend": False,
        "uirevision": "surface",
        "scene": {
            **scene,
            "aspectratio": {"x": 1, "y": 1, "z": 0.65},
            "camera": {"eye": {"x": -0.9, "y": -1.2, "z": 0.8}},
        },
    }
    words = "Drag to turn it. " + (
        "The probe's path is in red."
        if plane.dimension == 2
        else "It is the slice through the minimizer along the first two coordinates."
    )
    data = [surface, path] if plane.dimension == 2 else [surface]
    return [Note("The surface in 3-D", words, {"data": data, "layout": layout})]
