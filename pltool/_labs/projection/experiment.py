"""The projection experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Vector, as_vector
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain, Ball
from pltool._engine.domains.base import require_coordinates
from pltool._engine.domains.circle import Circle
from pltool._engine.projection.geometry import Geometry
from pltool._labs.common.lab import Experiment, Outcome
from pltool._labs.common.plane import square_around
from pltool._labs.common.space import default_point
from pltool._labs.projection.outcome import ProjectionOutcome
from pltool._labs.projection.scene import Topic


@component
class Projection(Experiment):
    title: ClassVar[str] = "Projection"
    about: ClassVar[str] = "The nearest feasible point, and when it behaves well."
    panels: ClassVar[str] = "set upper lower"

    lab: Literal["projection"] = "projection"
    domain: AnyDomain | Circle = parameter(
        Ball(),
        "Set Θ",
        "What the points are projected onto.",
        first=True,
        resets=("point", "second_point"),
    )
    picture: Topic = parameter(
        "angle",
        "Show",
        "Which fact to draw. All of them are judged below.",
        labels={
            "angle": "The obtuse angle",
            "pair": "Two points",
            "optimality": "Optimality and the fixed point",
        },
        first=True,
        view=True,
    )
    point: Vector | None = parameter(
        None, "Point x", "The point to project. You can also drag it.", first=True
    )
    second_point: Vector | None = parameter(
        None, "Second point", "Its distance from x is compared before and after.", first=True
    )
    stretch: float = parameter(
        4.0,
        "Stretch κ of f",
        "f is a quadratic bowl round x. At κ = 1 its minimizer on the set is Π(x).",
        least=1,
        most=50,
        slider=(1, 20),
        first=True,
    )

    def __post_init__(self) -> None:
        if self.point is not None:
            require_coordinates("point", self.point)
        dimension = self.domain.dimension or len(self.point or (0, 0))
        point = self.point or as_vector(np.resize([3.5, 2.5, -1.0], dimension))
        if len(point) != dimension:
            raise FieldError(
                "point", f"give {dimension} coordinates like the set, not {len(point)}."
            )
        second = self.second_point
        # While it is hidden, it must not stand in the way of a point with more coordinates.
        if second is None or (len(second) != dimension and self.picture != "pair"):
            second = default_point(point + np.resize([-3.0, 1.0], dimension))
        if len(second) != dimension:
            raise FieldError(
                "second_point", f"give {dimension} coordinates like point, not {len(second)}."
            )
        self._settle(point=point, second_point=second)

    def unused(self) -> Mapping[str, str]:
        needed_by = {"second_point": "pair", "stretch": "optimality", "seed": None}
        return {key: "" for key, topic in needed_by.items() if topic != self.picture}

    def compute(self, progress: Progress) -> Outcome:
        points = np.array([self.point, self.second_point], dtype=float)
        geometry = Geometry(self.domain, points[0], points[1], self.stretch, square_around)
        return ProjectionOutcome(geometry)
