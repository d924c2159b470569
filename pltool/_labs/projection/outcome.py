"""Computing a projection experiment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.text import format_point
from pltool._engine.projection.checks import check_projection
from pltool._engine.projection.geometry import TICKS, Geometry
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.projection.scene import projection_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_RECIPES = {
    "box": r"Clip each coordinate to its own range: $\min(\max(x_j, l_j), u_j)$.",
    "ball": r"Shorten the offset from the centre: $c + (x - c)/\max(1, \|x - c\|/R)$.",
    "half_space": r"Go back along the normal $a$ by the excess: "
    r"$x - a\,\max(0, \langle a, x\rangle - b)/\|a\|^2$.",
    "polygon": "Drop a perpendicular onto the edge that $x$ is farthest beyond, and stop at a "
    "corner if it misses. A whole wedge of points goes to each corner.",
    "simplex": r"Lower every coordinate by one amount and clip at 0: $\max(x_j - \tau, 0)$, with "
    r"the $\tau$ that makes the sum 1. One sort finds it.",
    "l1_ball": r"Shrink every offset from the centre by one amount: "
    r"$\mathrm{sign}(x_j)\max(|x_j| - \tau, 0)$. Small coordinates become exactly 0, which is why "
    "this set gives sparse answers.",
    "monotone_cone": "Replace each stretch of coordinates that is out of order by its mean. This "
    "is isotonic regression.",
    "whole_space": "Every point is in the set already, and stays where it is.",
    "circle": r"Scale the offset from the centre: $c + R\,(x - c)/\|x - c\|$. At the centre this "
    "is 0/0, and every point of the circle is equally near.",
}
_WHY = (
    r"On a convex set, the segment from $\Pi x$ to any $w$ stays inside. If the angle were acute, "
    r"a short move along it would come nearer to $x$. So the angle is obtuse. Adding that "
    "inequality for two points gives non-expansiveness, and with $x_1 = x_2$ uniqueness. Read at "
    r"$x = w^* - \eta\nabla f(w^*)$, it is the optimality condition, so minimizers are exactly "
    "the fixed points of projected gradient descent."
)


@dataclass(frozen=True)
class ProjectionOutcome(Outcome):
    geometry: Geometry

    @cached_property
    def report(self) -> Report:
        geometry = self.geometry
        message = (
            f"x = {format_point(geometry.point)} projects to {format_point(geometry.projection)}, "
            f"at a distance of {format_number(geometry.distance)}."
        )
        checks = check_projection(geometry)
        # A circle always has one line of warning, so that the picture stays put in a drag.
        notices = []
        if not geometry.domain.convex and all(check.verdict != "violated" for check in checks):
            notices.append("A circle is not convex, so nothing is promised. Drag x inside it.")
        return Report("completed", message, notices, checks)

    def trace(self) -> dict[str, Numbers]:
        geometry = self.geometry
        return {
            "position": np.arange(TICKS),
            **columns("witness", geometry.tour),
            "angle": geometry.angles(geometry.tour),
            "distance": norm(geometry.tour - geometry.point),
            "slope": geometry.slopes(geometry.tour),
        }

    def details(self) -> dict[str, Any]:
        geometry = self.geometry
        return {
            "projection": geometry.projection,
            "distance": geometry.distance,
            "second_projection": geometry.second_projection,
            "minimizer": geometry.minimizer,
        }

    def scene(self, experiment: Any) -> Scene:
        return projection_scene(self.geometry, experiment.picture)

    def notes(self) -> list[Note]:
        domain: Any = self.geometry.domain
        return [Note("How to project", _RECIPES[domain.kind]), Note("Why convexity matters", _WHY)]
