"""Marks that several of the lab's panels use."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._scene import Axis, Line, Mark, Point
from pltool._scene.marks import Numbers


def label(x: float, y: float, text: str, color: str) -> Point:
    return Point(np.array([x, y]), color, text, "none", 1)


def share_of(axis: Axis, share: float) -> float:
    return axis.low + share * (axis.high - axis.low)


def bands(
    nodes: Array, chosen: Numbers, y: Axis, color: str, text: str, height: float = 0.6
) -> list[Mark]:
    """Shades each stretch of chosen nodes from the floor to the ceiling, and names the widest."""
    edges = np.flatnonzero(np.diff(np.r_[0, chosen, 0])).reshape(-1, 2)
    stretches = [(nodes[first], nodes[last - 1]) for first, last in edges]
    if not stretches:
        return []
    opacity = 0.4 if color == "feasible" else 0.14
    marks: list[Mark] = [
        Line(np.c_[[a, b, b, a], [y.low, y.low, y.high, y.high]], color, width=0, fill=opacity)
        for a, b in stretches
    ]
    left, right = max(stretches, key=lambda ends: ends[1] - ends[0])
    share = (right - left) / (nodes[-1] - nodes[0])
    if not text or share < 0.04:
        return marks
    place = np.array([(left + right) / 2, share_of(y, height)])
    # Centred on a narrow first stretch, the name would run into the axis's numbers.
    beside = left == nodes[0] and share < 0.5
    return [*marks, Point(place, "muted", text, "none", 1, "any" if beside else "below")]


def straight(x: Axis, at: float, heights: Array, slopes: Array) -> Array:
    """The ends of lines across a panel, each with its height at `at` and its slope."""
    ends = np.array([x.low, x.high])
    rises = np.asarray(heights)[..., None] + np.asarray(slopes)[..., None] * (ends - at)
    return np.stack(np.broadcast_arrays(ends, rises), axis=-1)


def padded_axis(
    name: str, *series: Array | float, below: float = 0.12, above: float = 0.12
) -> Axis:
    axis = Axis.around(name, *series, margin=0)
    size = axis.high - axis.low
    return Axis(name, axis.low - below * size, axis.high + above * size)
