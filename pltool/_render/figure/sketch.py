"""A view's marks as layers, before the page is laid out and their labels are placed."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pltool._render.figure.drawing import Layer, Text
from pltool._render.figure.frame import shares
from pltool._scene import Axis, Moving, View
from pltool._scene.marks import Numbers, Track

Side = Literal["any", "above", "below", "on", "margin"]
POINTS_PER_PIXEL = 0.55
"""Marks give their widths in the pixels of a panel, which is larger than a column."""


@dataclass(frozen=True)
class Label:
    text: str
    role: str
    anchors: Numbers
    """The points that it may stand by, of shape (k, 2), the best first."""
    side: Side = "any"
    gap: float = 1.5


@dataclass
class Sketch:
    view: View
    x: Axis
    clock: Numbers
    """Up to the figure's tick."""
    width: float
    layers: list[Layer] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    """Those whose place is fixed."""

    def now(self, track: Track) -> Numbers:
        return track.rows[len(self.clock) - 1] if isinstance(track, Moving) else track

    def so_far(self, series: Numbers) -> Numbers:
        return series[: len(self.clock)]

    def shares(self, points: Numbers) -> Numbers:
        return np.c_[shares(self.x, points[:, 0]), shares(self.view.y, points[:, 1])]

    def shows(self, points: Numbers, inset: float = -1e-9) -> Numbers:
        return np.all(np.abs(self.shares(points) - 0.5) <= 0.5 - inset, axis=1)
