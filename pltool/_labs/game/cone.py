"""The KKT condition as a picture: at an optimum, −∇g_0 lies in the active gradients' cone."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.game.analysis import Analysis
from pltool._labs.common.plane import Plane
from pltool._scene import Arrow, Line, Mark, Moving, indexed

_ARROW_SHARE = 0.15
_ACTIVE_SHARE = 0.025
_LEVEL_SHARE = 1e-4
_ARC_POINTS = 7
_MOST_ARROWS = 4
_MOST_NUMBERS = 5_000_000


def cone_marks(analysis: Analysis, plane: Plane) -> list[Mark]:
    """Directions only, since the functions' units are unrelated.

    A constraint is drawn as active while θ is beyond its boundary or within a dot's width of it.
    """
    problem, points = analysis.problem, analysis.history.points
    if problem.count == 1 or points.size * problem.count > _MOST_NUMBERS:
        return []
    values, jacobians = problem.functions.linearized(points)
    width = plane.extent[1] - plane.extent[0]
    # At a free minimum the slope is rounding error, and a boundary close by holds nothing back.
    level = norm(jacobians[:, 0]) < _LEVEL_SHARE * problem.slopes[0]
    reach = np.where(level, 0, _ACTIVE_SHARE * width)[:, None]
    active = values[:, 1:] >= -reach * norm(jacobians[:, 1:])
    slopes = plane.flat(jacobians)
    with np.errstate(invalid="ignore"):  # a gradient with no part in the plane gets no arrow
        directions = (slopes / norm(slopes)[..., None]).astype(np.float32)
    normals = np.where(active[..., None], directions[:, 1:], np.nan)
    tails, length = plane.flat(points).astype(np.float32), _ARROW_SHARE * float(width)

    def arrow(direction: Array, row: int, label: str) -> Arrow:
        heads, denotes = tails + length * direction, "∇g g" if row else "∇g g₀"
        return Arrow(Moving(tails), Moving(heads), f"g{row}", label, denotes)

    often = np.isfinite(normals[..., 0]).sum(axis=0)
    rows = sorted(row for row in np.argsort(-often)[:_MOST_ARROWS].tolist() if often[row])
    downhill = np.where((level & ~active.any(axis=1))[:, None], np.nan, -directions[:, 0])
    wedge = np.concatenate([np.zeros_like(normals[:, :1]), _arc(normals)], axis=1)
    return [
        Line(
            Moving(tails[:, None] + length * wedge),
            "ink",
            width=0,
            fill=0.13,
            closed=True,
            denotes="∇g",
        ),
        *(arrow(normals[:, row], row + 1, indexed("∇g", row + 1)) for row in rows),
        arrow(1.15 * downhill, 0, "∇g₀" if problem.goal.maximize else "−∇g₀"),
    ]


def _arc(normals: Array) -> Array:
    """Unit vectors across each round's cone: everything outside the widest gap between normals.

    Normals that span a half-plane or more have no wedge, and give NaN.
    """
    angles = np.sort(np.arctan2(normals[..., 1], normals[..., 0]), axis=1)
    full_turn = angles[:, :1] + 2 * np.pi
    following = np.c_[angles[:, 1:], full_turn]
    following = np.where(np.isnan(following), full_turn, following)
    widest = np.nan_to_num(following - angles).argmax(axis=1)[:, None]
    first = np.take_along_axis(following, widest, axis=1)
    opening = 2 * np.pi - (first - np.take_along_axis(angles, widest, axis=1))
    shares = np.linspace(0, 1, _ARC_POINTS, dtype=angles.dtype)
    across = first + np.where(opening < np.pi - 1e-5, opening, np.nan) * shares
    return np.stack([np.cos(across), np.sin(across)], axis=-1)
