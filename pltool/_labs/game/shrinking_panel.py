"""Shrinking as a picture: mixtures of the rounds fill their hull, and the LP takes the best."""

import numpy as np

from pltool._engine.game.analysis import Analysis
from pltool._engine.numerics.hull import hull_indices
from pltool._scene import Axis, Line, Mark, Moving, Point, View, indexed

_MOST_DOTS = 800
_MOST_VIEWS = 3


def shrinking_views(analysis: Analysis) -> list[View]:
    """One view for each of the constraints that carry the most weight."""
    heaviest = np.argsort(-analysis.history.weights[:, 1:].mean(axis=0))[:_MOST_VIEWS]
    return [_hull_view(analysis, row + 1) for row in sorted(heaviest.tolist())]


def _hull_view(analysis: Analysis, row: int) -> View:
    solutions, name = analysis.solutions, indexed("g", row)
    as_written = analysis.problem.as_written
    cloud = as_written(analysis.history.values)[:, [row, 0]]
    kept = cloud[solutions.kept_rounds]
    x, y = Axis.around(name, 0, cloud[:, 0], margin=0.1), Axis.around("g₀", cloud[:, 1], margin=0.1)
    allowed = np.array([[x.low, y.low], [0, y.low], [0, y.high], [x.low, y.high]])
    marks: list[Mark] = [
        Line(allowed, "feasible", width=0, fill=0.25, closed=True),
        Line(allowed[1:3], f"g{row}"),
        Line(cloud[hull_indices(cloud)], "muted", width=1, fill=0.12, closed=True),
        Line(cloud[:: -(-len(cloud) // _MOST_DOTS)], "theta", width=0, dots=1.8, opacity=0.45),
        Line(kept, "ink", width=1.2, closed=True),
        *(Point(point, "ink", symbol="ring") for point in kept),
        Point(as_written(solutions.shrunk.values)[[row, 0]], "ink", "shrunk", "star", 6),
        Point(Moving(cloud), "theta", "θₜ", size=4, denotes="θ"),
    ]
    title = f"Shrinking keeps {len(kept)} of {len(cloud):,}"
    return View(title, marks, x=x, y=y, name=name)
