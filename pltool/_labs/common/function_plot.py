"""The contours or the graph of one function, with paths on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, padded
from pltool._engine.core.lazy import cached_property
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.plane import Plane, frame_around, square_around
from pltool._scene import Field, Line, Mark, Moving, Point, Trail, View


def tinted(outline: Array | None) -> list[Mark]:
    """The inside of a set, where the picture goes on beyond it."""
    return [] if outline is None else [Line(outline, "feasible", width=0, closed=True, fill=0.3)]


@dataclass(frozen=True)
class FunctionPlot:
    """With one variable, points are drawn on the graph."""

    properties: FunctionProperties
    axes: tuple[int, int]
    beyond: Array | None = None
    """Points outside the domain that must show."""
    landmarks: Sequence[Array] = ()
    """Points of a bounded domain that must show, beside the start and the minimizer."""

    @cached_property
    def plane(self) -> Plane:
        properties = self.properties
        through = properties.start if properties.no_minimum else properties.minimizer
        landmarks = np.stack([properties.start, through])
        bounds = frame_around(properties.domain, np.vstack([landmarks, *self.landmarks]))
        if not properties.bounded:
            drawn = [axis - 1 for axis in self.axes] if len(through) > 2 else slice(None)
            reach = max(1.1 * float(np.abs(properties.start - through)[drawn].max()), 2)
            half_width = 2.0 ** (np.ceil(3 * np.log2(reach)) / 3)
            bounds = through - half_width, through + half_width
        if self.beyond is not None:
            lower, upper = bounds if properties.bounded else (landmarks.min(0), landmarks.max(0))
            margin = (upper - lower).max() / 2
            beyond = np.clip(self.beyond, lower - margin, upper + margin)
            bounds = square_around(np.vstack([lower, upper, beyond]))
        names = properties.objective.names(len(through))
        return Plane(properties.domain, bounds, through, self.axes, names)

    def place(self, points: Array) -> Array:
        if self.plane.dimension > 1:
            return self.plane.flat(points)
        return np.stack([points[..., 0], self.properties.objective.value(points)], axis=-1)

    def path(
        self, points: Array, color: str, label: str, ticks: int, denotes: str = "", **style: Any
    ) -> list[Mark]:
        """It is named from its first step on, since every path shares the start."""
        places, style = padded(self.place(points), ticks), {"head": 5.5, **style}
        named = np.where(np.arange(ticks)[:, None] > 0, places, np.nan)
        return [
            Trail(places[:, 1], color, x=places[:, 0], preview=False, denotes=denotes, **style),
            Point(Moving(named), color, label, "none", style["head"], denotes=denotes),
        ]

    def view(self, title: str, marks: Sequence[Mark]) -> View:
        properties, plane = self.properties, self.plane
        if not properties.no_minimum:
            marks = [Point(self.place(properties.minimizer), "ink", "minimizer", "star", 6), *marks]
        if plane.dimension == 1:
            heights = properties.objective.value(plane.curve_nodes)
            return plane.curve_view(title, heights, marks, properties.start)
        clipped = self.beyond is None and properties.bounded
        field = Field(
            plane.grids(properties.objective.value),
            "f",
            clip=plane.clip if clipped else None,
            denotes="f",
        )
        background = [field, *([] if clipped else tinted(plane.clip)), *self._floors()]
        title += ", sliced at the minimizer" if plane.dimension > 2 else ""
        return plane.view(title, [*background, *marks], properties.start)

    def _floors(self) -> list[Mark]:
        if self.plane.dimension != 2:
            return []
        (left, bottom), (right, top) = self.plane.bounds
        x, marks = np.linspace(right, left, 241), list[Mark]()
        for label, y in self.properties.objective.floors(x).items():
            points = np.c_[x, y]
            inside = np.abs(self.properties.domain.project(points) - points).max(axis=1) < 1e-9
            points[~inside | (y < bottom) | (y > top)] = np.nan
            marks.append(Line(points[:200], "muted", label, width=0))
            marks.append(Line(points, "muted", width=1.5))
        return marks
