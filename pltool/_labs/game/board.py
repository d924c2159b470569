"""θ on the Lagrangian, among the constraints."""

import numpy as np

from pltool._engine.problems.shapes import AnyShape
from pltool._labs.game.match import Analysis
from pltool._labs.plane import Plane, frame_around
from pltool._labs.simplex import colors
from pltool._scene import Field, Line, Mark, Moving, Point, Region, View, indexed

_TITLE = "θ on the Lagrangian L(·, λₜ)"


def board_view(analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]) -> View:
    problem, play, optimum = analysis.problem, analysis.play, analysis.reference.optimum
    optima = optimum.points if optimum else np.empty((0, problem.dimension))
    bounds = frame_around(problem.domain, np.vstack([problem.start, play.points, optima]))
    plane = Plane(problem.domain, bounds, play.points[-1], axes)
    if plane.dimension == 1:
        return _curve_view(analysis, plane)
    surface = plane.grids(problem.functions.values, 81 if problem.count <= 4 else 65)
    labels = [indexed("g", index) for index in range(1, problem.count)]
    marks: list[Mark] = [
        Field(surface, "L", Moving(play.weights), clip=plane.clip),
        Region(surface, colors(problem.count)[1:], labels, plane.clip),
        Line(Moving(plane.flat(play.paths)), "theta", width=1, dots=2.2, opacity=0.8),
        plane.trail(play.points),
        *(Point(point, "ink", "optimum", "star", 7) for point in plane.flat(optima)),
    ]
    return plane.view(_TITLE, marks, problem.start)


def _curve_view(analysis: Analysis, plane: Plane) -> View:
    problem, play = analysis.problem, analysis.play
    nodes = plane.curve_nodes
    values = problem.functions.values(nodes)
    marks: list[Mark] = [
        Line(np.c_[nodes, column], f"g{index}", indexed("g", index), width=1.5)
        for index, column in enumerate(values.T)
    ]
    feasible = np.where(np.all(values[:, 1:] <= 0, axis=1), 0, np.nan)
    marks.append(Line(np.c_[nodes, feasible], "feasible", "feasible", width=7))
    losses = np.vecdot(play.weights, play.values)
    marks.append(Point(Moving(np.c_[play.points, losses]), "theta", "θ", size=6))
    return plane.curve_view(_TITLE, play.weights @ values.T, marks, problem.start, values)
