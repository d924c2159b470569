"""Adding, dragging, resizing and deleting half-planes and discs on the contour plot."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.problems import Problem
from pltool._engine.problems.shapes import MAX_SHAPES, AnyShape, Disc
from pltool._labs.common.plane import Plane
from pltool._scene import Action, Handle, Target

_PATH = "problem.shapes"


def shape_handles(shapes: tuple[AnyShape, ...], problem: Problem, plane: Plane) -> list[Handle]:
    if plane.dimension != 2:
        return []
    handles = []
    for index, shape in enumerate(shapes):
        path, color = f"{_PATH}.{index}", f"g{problem.count - len(shapes) + index}"
        if isinstance(shape, Disc):
            anchor, moved = np.array(shape.center), Target(f"{path}.center")
            rim = anchor + shape.radius * _towards(_middle(plane), anchor)
            second = Handle(rim, Target(f"{path}.radius"), color, sets="distance", origin=anchor)
        else:
            anchor, moved = np.array(shape.point), Target(f"{path}.point")
            tip = anchor + 0.09 * _width(plane) * shape.affine_part[0]
            second = Handle(tip, Target(f"{path}.normal"), color, sets="offset", origin=anchor)
        handles += [Handle(anchor, moved, color, removes=path), second]
    return handles


def shape_actions(
    shapes: tuple[AnyShape, ...], problem: Problem, plane: Plane, solution: Array
) -> list[Action]:
    """A new shape just excludes the present solution, so that the run has something to do."""
    if plane.dimension != 2 or len(shapes) >= MAX_SHAPES or not problem.functions.batched:
        return []
    width, path = _width(plane), f"{_PATH}.{len(shapes)}"
    solution = np.clip(solution, plane.bounds[0], plane.bounds[1])
    inwards = _inwards(problem, plane, solution)
    digits = 2 - int(np.floor(np.log10(width)))

    def rounded(value: Array | float) -> list[float] | float:
        return np.round(value, digits).tolist()

    half_plane = {
        "kind": "half_plane",
        "point": rounded(solution + 0.04 * width * inwards),
        "normal": np.round(-inwards, 2).tolist(),
    }
    disc = {
        "kind": "disc",
        "center": rounded(solution + 0.22 * width * inwards),
        "radius": rounded(0.18 * width),
    }
    return [Action("+ Half-plane", {path: half_plane}), Action("+ Disc", {path: disc})]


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
