"""θ on the Lagrangian, among the constraints."""

from collections.abc import Callable

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.formula import postfix
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.central_path import CentralPath
from pltool._engine.problems import Problem
from pltool._engine.problems.shapes import AnyShape
from pltool._engine.problems.typed_functions import TypedFunctions
from pltool._engine.solution.equalities import equality_rows
from pltool._engine.solution.proved import model_of
from pltool._labs.common.plane import Plane, frame_around
from pltool._labs.common.proof import proof_views
from pltool._labs.common.simplex import colors
from pltool._labs.game.central_path import barrier_field, barrier_losses, path_marks
from pltool._labs.game.cone import cone_marks
from pltool._labs.game.handles import shape_actions, shape_handles
from pltool._scene import Field, Line, Mark, Moving, Point, Region, Slices, Surface, View, indexed


def theta_views(
    analysis: Analysis, shapes: tuple[AnyShape, ...], axes: tuple[int, int]
) -> list[View]:
    problem, history = analysis.problem, analysis.history
    plane = plane_of(analysis, history.points, axes)
    if plane.dimension == 1:
        return [_curve_view(analysis, plane)]
    surface = surface_of(problem, plane, history.points if history.barriers is None else None)
    # L is made of what θ sees, while the region is the true one.
    seen = _grids(problem.functions.proxy_values, problem, plane) if problem.proxied else surface
    handles = shape_handles(shapes, problem, plane)
    marks: list[Mark] = [
        _loss_field(analysis, seen, plane),
        region_of(problem, plane, surface),
        first_steps(analysis, plane),
        *path_marks(analysis, plane),
        *optimum_marks(analysis, plane),
        Line(
            Moving(plane.flat(history.paths)), "theta", width=1, dots=2.2, opacity=0.8, denotes="θ"
        ),
        *cone_marks(analysis, plane),
        plane.trail(history.points),
        *handles,
    ]
    title = _title(analysis)
    if plane.dimension > 2:
        title += ", sliced through " + ("θₜ" if isinstance(surface, Slices) else "the last θ")
    return [plane.view(title, marks, problem.start, shape_actions(shapes, problem, plane, handles))]


def proof_panels(analysis: Analysis, axes: tuple[int, int]) -> dict[str, list[View]]:
    problem, proof = analysis.problem, analysis.references.proof
    if proof is None or problem.proxied or (model := model_of(problem)) is None:
        return {}
    plane = plane_of(analysis, analysis.history.points, axes)
    if plane.dimension == 1:
        heights = problem.as_written(problem.functions.values(plane.curve_nodes))[:, 0]
        ground = plane.curve_view("", heights, [], problem.start)
    else:
        surface = surface_of(problem, plane, None)
        field = objective_field(problem, plane, surface)
        ground = plane.view("", [field, region_of(problem, plane, surface)])
    return proof_views(model, proof, plane, ground, analysis.rounds, problem.goal.sign)


def objective_field(problem: Problem, plane: Plane, surface: Surface) -> Field:
    label = "−g₀" if problem.goal.maximize else "g₀"
    return Field(surface, label, np.eye(problem.count)[0], clip=plane.clip)


def _loss_field(analysis: Analysis, surface: Surface, plane: Plane) -> Field:
    if path := CentralPath.of(analysis):
        return barrier_field(path, plane)
    moves = analysis.history.lambda_moves
    if moves.penalty is None or analysis.problem.count == 1:
        return Field(surface, "L", Moving(analysis.history.weights), clip=plane.clip, denotes="L")
    weights, penalties = Moving(moves.weights), Moving(moves.penalty)
    return Field(surface, "L", weights, clip=plane.clip, penalties=penalties, denotes="L")


def first_steps(analysis: Analysis, plane: Plane, color: str = "theta") -> Line:
    """From the start to the trail's first point, so that the two stay joined."""
    history = analysis.history
    simultaneous = np.array_equal(history.points[0], analysis.problem.start)
    steps = history.paths[0, :0] if simultaneous else history.paths[0]
    return Line(plane.flat(steps), color, width=1.2, dash="dotted", denotes="θ")


def plane_of(analysis: Analysis, visited: Array, axes: tuple[int, int]) -> Plane:
    problem, optimum = analysis.problem, analysis.reference.optimum
    landmarks = np.vstack([problem.start, *([optimum.points] if optimum else [])])
    # A brief wild excursion, or a run that diverges, should not shrink everything else to a dot.
    reach = 3 * max(float(np.ptp(landmarks, axis=0).max()), 3)
    near = visited[np.abs(visited - problem.start).max(axis=1) <= reach]
    final = visited[-1:] if analysis.history.ending == "completed" else near[-1:]
    shown, least = np.vstack([landmarks, near, final]), 2.0
    if not problem.functions.batched:  # of many variables, the two drawn may move only a little
        shown = np.where(np.isin(np.arange(1, problem.dimension + 1), axes), shown, visited[-1])
        least = min(float(np.ptp(shown, axis=0).max()), least) or least
    bounds = frame_around(problem.domain, shown, least)
    return Plane(problem.domain, bounds, visited[-1], axes, problem.names)


def surface_of(problem: Problem, plane: Plane, through: Array | None) -> Surface:
    """g_0, …, g_m. Typed ones in many variables are sliced afresh through each round's point."""
    functions = problem.functions
    if plane.dimension <= 2 or through is None or not isinstance(functions, TypedFunctions):
        return _grids(functions.values, problem, plane)
    programs = [postfix(expression, functions.names) for expression in functions.expressions]
    return Slices(programs, plane.extent, plane.axes, Moving(through))


def _grids(values: Callable[[Array], Array], problem: Problem, plane: Plane) -> Surface:
    if problem.functions.batched:
        return plane.grids(values, 81 if problem.count <= 4 else 65 if problem.count <= 9 else 41)
    return plane.grids(values, 33, plane.within_limits)  # nothing is known beyond them


def region_of(problem: Problem, plane: Plane, surface: Surface) -> Region:
    equalities = equality_rows(problem)
    # The second half of an equality has the same boundary as the first.
    labels = ["" if row - 1 in equalities else indexed("g", row) for row in range(1, problem.count)]
    return Region(
        surface,
        colors(problem.count)[1:],
        labels,
        plane.clip,
        shaded=len(equalities) == 0,
        denotes="g Δ",
    )


def optimum_marks(analysis: Analysis, plane: Plane) -> list[Point]:
    optimum = analysis.reference.optimum
    if optimum is None:
        return []
    mixed, name = len(optimum.weights) > 1, _optimum_name(analysis)
    return [
        Point(point, "ink", f"{name}, {weight:.0%}" if mixed else name, "star", 9)
        for point, weight in zip(plane.flat(optimum.points), optimum.weights, strict=True)
    ]


def _optimum_name(analysis: Analysis) -> str:
    """With proxies the reference is the best that meets them, which the game may well beat."""
    if analysis.problem.proxied and analysis.reference.point:
        return "proxy optimum"
    return "optimum" if analysis.references.settled else "best known"


def _curve_view(analysis: Analysis, plane: Plane) -> View:
    problem, history = analysis.problem, analysis.history
    nodes = plane.curve_nodes
    values = problem.as_written(problem.functions.values(nodes))
    marks: list[Mark] = [
        Line(
            np.c_[nodes, column],
            f"g{index}",
            indexed("g", index),
            width=1.5,
            denotes="g Δ" if index else "g₀",
        )
        for index, column in enumerate(values.T)
    ]
    feasible = np.where(np.all(values[:, 1:] <= 0, axis=1), 0, np.nan)
    marks.append(Line(np.c_[nodes, feasible], "feasible", width=8))
    if (optimum := analysis.reference.point) is not None:
        place = np.r_[optimum.points[0], problem.goal.sign * optimum.objective]
        marks.append(Point(place, "ink", _optimum_name(analysis), "star", 8))
    losses = history.lambda_moves.loss(analysis.proxy_values)
    heights = history.lambda_moves.loss(problem.functions.proxy_values(nodes)[:, None]).T
    # A stiff penalty soars outside the constraints, and would flatten everything else.
    shown = (
        heights if history.lambda_moves.penalty is None else np.r_[losses[-1], heights[-1].min()]
    )
    if path := CentralPath.of(analysis):
        shown = losses = barrier_losses(path, history.points[:, None])[:, 0]
        heights = barrier_losses(path, nodes)
    marks.append(Point(Moving(np.c_[history.points, losses]), "theta", "θ", size=6, denotes="θ"))
    return plane.curve_view(
        _title(analysis), heights, marks, problem.start, values, shown, denotes="L"
    )


def _title(analysis: Analysis) -> str:
    if analysis.history.barriers is not None:
        return "θ on g₀ − Σ ln(−gᵢ)/t"
    moves = analysis.history.lambda_moves
    if moves.penalty is None or analysis.problem.count == 1:
        return "θ on L(·, λₜ)"
    return "θ on the augmented L" if moves.weights[:, 1:].any() else "θ on the penalized objective"
