"""The simplex in three variables, seen face on, with the function's contours inside it."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.numerics.search import lattice
from pltool._labs.common.function_plot import FunctionPlot
from pltool._labs.descent.ideas import variables_of
from pltool._scene import Axis, Field, Grids, Handle, Line, Mark, Point, Target, View

_CORNERS = np.array([[0.0, 0.0], [1.0, 0.0], [0.5, np.sqrt(3) / 2]])
_X_STEP, _Y_STEP, _ORIGIN = _TO_WEIGHTS = np.linalg.inv(np.c_[_CORNERS, np.ones(3)])
_WINDOW = np.array([-0.12, -0.13]), np.array([1.12, 0.97])


class TrianglePlot(FunctionPlot):
    def place(self, points: Array) -> Array:
        """A point off the simplex's plane is drawn at its shadow, which projects as it does."""
        return (points - points.mean(axis=-1, keepdims=True) + 1 / 3) @ _CORNERS

    def view(self, title: str, marks: Sequence[Mark]) -> View:
        f = self.properties
        nodes = lattice(_WINDOW, 81) @ _TO_WEIGHTS[:2] + _ORIGIN
        heights = f.objective.value(nodes)
        # A cell across a side needs all its corners, and x log x has no value beyond it.
        missing = ~np.isfinite(heights) & (nodes.min(axis=-1) <= 0)
        heights[missing] = f.objective.value(0.994 * f.domain.project(nodes[missing]) + 0.002)
        grids = Grids(heights[None], np.transpose(_WINDOW).ravel().tolist())
        start = Target("start", _ORIGIN.tolist(), basis=[_X_STEP.tolist(), _Y_STEP.tolist()])
        frame: list[Mark] = [
            Field(grids, "f", clip=_CORNERS, denotes="f"),
            Line(_CORNERS, "muted", closed=True, width=1.5, denotes="Θ Π"),
            *(
                Point(
                    corner, "muted", f"{name} = 1", "none", side="above" if corner[1] else "below"
                )
                for corner, name in zip(_CORNERS, variables_of(f), strict=True)
            ),
        ]
        if not f.no_minimum:
            frame.append(Point(self.place(f.minimizer), "ink", "minimizer", "star", 6))
        handle = Handle(self.place(f.start), start, "theta", "start")
        x, y = (Axis("", low, high) for low, high in np.transpose(_WINDOW).tolist())
        return View(title, [*frame, *marks, handle], y, x, equal=True, bare=True, click=start)
