"""The check, the marks and the caption of a game under a barrier."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.central_path import CentralPath
from pltool._engine.theory.check import Check
from pltool._engine.theory.duality import CENTRAL_PATH
from pltool._labs.common.plane import Plane
from pltool._scene import Axis, Caption, Field, Line, Mark, Moving, Point, Trail, View


def central_path_checks(analysis: Analysis) -> list[Check]:
    return [_check(path)] if (path := CentralPath.of(analysis)) else []


def _check(path: CentralPath) -> Check:
    analysis = path.analysis
    if analysis.history.found_no_interior:
        return CENTRAL_PATH.not_applicable("θ found no strictly feasible point to begin from.")
    if analysis.reference.point is None:
        return CENTRAL_PATH.not_applicable("No optimum was found to compare with.")
    if not path.convex:
        return CENTRAL_PATH.not_applicable("The problem is not known to be convex.")
    if len(path.centred) == 0:
        reason = "θ found no minimum of the barrier's loss, which need not have one."
        return CENTRAL_PATH.not_applicable(reason)
    # θ is centred only to within a Newton decrement, and the optimum known to its own rounding.
    return CENTRAL_PATH.compare(
        path.gaps,
        path.gap_bounds + 2 * np.sqrt(path.gap_bounds * analysis.history.gap_bounds.clip(0)),
        {
            r"g_0(\theta(t)) - p^*": path.gaps,
            "m": path.interior.inequalities,
            "t": 1 / path.barriers,
        },
        rounding=1e-9 * float(analysis.iterates.units[0]),
    )


def _barrier_rows(path: CentralPath, points: Array) -> Array:
    """The objective and every inequality, the domain's among them."""
    problem, interior = path.analysis.problem, path.interior
    own = problem.functions.values(points)[..., [0, *interior.unequal_rows]]
    if interior.inequalities == len(interior.unequal_rows):
        return own
    sides = np.apply_along_axis(problem.domain.inequalities, -1, points)
    return np.concatenate(
        [own, sides[..., np.isfinite(problem.domain.inequalities(problem.start))]], axis=-1
    )


def barrier_field(path: CentralPath, plane: Plane) -> Field:
    side = 41 if path.analysis.problem.functions.batched else 25
    surface = plane.grids(lambda points: _barrier_rows(path, points), side)
    return Field(
        surface, "loss", clip=plane.clip, barrier=Moving(path.barriers[:, None]), denotes="L"
    )


def barrier_losses(path: CentralPath, points: Array) -> Array:
    """At each point, with a row for each round. NaN is outside."""
    rows = _barrier_rows(path, points)
    return rows[..., 0] - path.barriers[:, None] * np.log(-rows[..., 1:]).sum(axis=-1)


def path_marks(analysis: Analysis, plane: Plane) -> list[Mark]:
    """The whole path, under θ's trail along it."""
    path = CentralPath.of(analysis)
    if path is None or len(path.centred) == 0 or path.interior.inequalities == 0:
        return []
    points = plane.flat(analysis.history.points[path.centred])
    return [
        Line(points, "theory", dash="dashed", width=1.3),
        Point(points[0], "theory", "central path", "ring", 3),
    ]


def gap_views(path: CentralPath) -> list[View]:
    marks = [
        Trail(path.gap_bounds, "theory", "m/t", dash="dashed", denotes="t"),
        Trail(path.gaps, "theta", "observed"),
    ]
    axis = Axis.around("", path.gaps, path.gap_bounds, log=True)
    return [View("θₜ's gap to the optimum", marks[0 if path.convex else 1 :], axis)]


def barrier_caption(path: CentralPath) -> Caption:
    if path.analysis.history.found_no_interior:
        return Caption(["θ found no point strictly inside the constraints."])
    calls, bounds = path.analysis.history.calls, path.gap_bounds
    effort = "At t = {t}, θ spends {calls:gradient call}"
    promise = ", within m/t = {bound} of the optimum" if path.convex else ""
    templates = [
        f"{effort}, and is on the central path{promise}.",
        f"{effort}, and stays strictly inside.",
    ]
    values = {"t": 1 / path.barriers, "calls": calls, "bound": bounds}
    return Caption(
        templates,
        Moving(np.isnan(bounds) * 1),
        {name: Moving(each) for name, each in values.items()},
    )
