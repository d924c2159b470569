"""Adding, dragging, resizing and deleting half-planes and discs on the contour plot."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.problems import Problem
from pltool._engine.problems.shapes import MAX_SHAPES, AnyShape, Disc
from pltool._labs.common.plane import Plane
from pltool._scene import Action, Handle, Target

_PATH = "problem.shapes"
_RIM_TURNS = np.radians([0, 50, -50, 90, -90])
# These are shares of the picture's width.
_CUT = 0.04
_NORMAL_LENGTH = 0.09
_CLEARANCE = 0.13
_SLIDES = np.array([0.2, -0.2, 0.28, -0.28, 0.36, -0.36, 0.14, -0.14])
_RADII = np.array([0.18, 0.26, 0.34])


def shape_handles(shapes: tuple[AnyShape, ...], problem: Problem, plane: Plane) -> list[Handle]:
    if plane.dimension != 2:
        return []
    handles: list[Handle] = []
    anchors = np.array([each.center if isinstance(each, Disc) else each.point for each in shapes])
    for index, (shape, anchor) in enumerate(zip(shapes, anchors, strict=True)):
        path, color = f"{_PATH}.{index}", f"g{problem.count - len(shapes) + index}"
        if isinstance(shape, Disc):
            moved = Target(f"{path}.center")
            others = [*anchors[index + 1 :], *(handle.at for handle in handles)]
            taken = np.array([plane.through, *others])
            rim = _rim(anchor, shape.radius, taken, plane)
            second = Handle(rim, Target(f"{path}.radius"), color, sets="distance", origin=anchor)
        else:
            moved = Target(f"{path}.point")
            tip = anchor + _NORMAL_LENGTH * _width(plane) * shape.affine_part[0]
            second = Handle(tip, Target(f"{path}.normal"), color, sets="offset", origin=anchor)
        handles += [Handle(anchor, moved, color, removes=path), second]
    return handles


def shape_actions(
    shapes: tuple[AnyShape, ...], problem: Problem, plane: Plane, handles: Sequence[Handle]
) -> list[Action]:
    """A new shape just excludes the last θ, so that the run has something to do.

    Its handles keep clear of the others, and of where θ starts and will end.
    """
    if plane.dimension != 2 or len(shapes) >= MAX_SHAPES or not problem.functions.batched:
        return []
    width, path = _width(plane), f"{_PATH}.{len(shapes)}"
    solution = np.clip(plane.through, plane.bounds[0], plane.bounds[1])
    inwards = _inwards(problem, plane, solution)
    edge = solution + _CUT * width * inwards
    taken = np.array([solution, edge, problem.start, *(handle.at for handle in handles)])
    digits = 2 - int(np.floor(np.log10(width)))

    def rounded(value: Array | float) -> list[float] | float:
        return np.round(value, digits).tolist()

    normal = np.round(-inwards, 2)
    along = width * np.array([-normal[1], normal[0]])
    boundary = edge + np.linspace(-0.5, 0.5, 41)[:, None] * along
    points = edge + _SLIDES[:, None] * along
    pairs = np.stack([points, points + _NORMAL_LENGTH * width * normal], axis=1)
    point = points[_clearest(pairs, np.vstack([taken, _best_of(boundary, problem)]), plane)]
    half_plane = {"kind": "half_plane", "point": rounded(point), "normal": normal.tolist()}

    centers = edge + width * _RADII[:, None] * inwards
    size = _clearest(centers[:, None], taken, plane)
    disc = {
        "kind": "disc",
        "center": rounded(centers[size]),
        "radius": rounded(width * _RADII[size]),
    }
    return [Action("+ Half-plane", {path: half_plane}), Action("+ Disc", {path: disc})]


def _rim(center: Array, radius: float, taken: Array, plane: Plane) -> Array:
    """Towards the middle of the picture, unless that place is taken."""
    x, y = _middle(plane) - center
    angles = np.arctan2(y, x) + _RIM_TURNS
    places = center + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return places[_clearest(places[:, None], taken, plane)]


def _clearest(choices: Array, taken: Array, plane: Plane) -> int:
    """The first group of places that is in the picture and clear of those taken, or the best."""
    apart = norm(choices[:, :, None] - taken).min(axis=(1, 2))
    inside = np.minimum(choices - plane.bounds[0], plane.bounds[1] - choices).min(axis=(1, 2))
    return int(np.minimum(apart, 2 * inside).clip(max=_CLEARANCE * _width(plane)).argmax())


def _best_of(points: Array, problem: Problem) -> Array:
    """The lowest of those that violate the constraints least."""
    points = problem.domain.project(points)
    values = problem.functions.values(points)
    return points[np.lexsort([values[:, 0], values[:, 1:].max(axis=1, initial=0)])[0]]


def _inwards(problem: Problem, plane: Plane, solution: Array) -> Array:
    """Towards the middle of the feasible region, so that a new shape leaves some of it."""
    nodes = problem.domain.project(plane.nodes(25).reshape(-1, 2))
    feasible = nodes[np.all(problem.functions.values(nodes)[:, 1:] <= 0, axis=1)]
    return _towards(feasible.mean(axis=0) if len(feasible) else _middle(plane), solution)


def _middle(plane: Plane) -> Array:
    return (plane.bounds[0] + plane.bounds[1]) / 2


def _width(plane: Plane) -> float:
    return float((plane.bounds[1] - plane.bounds[0]).min())


def _towards(goal: Array, point: Array) -> Array:
    offset = goal - point
    return offset / norm(offset) if norm(offset) > 0 else np.array([1.0, 0.0])
