"""The outcome of a run that could not play even one round."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains import Domain
from pltool._labs.common.explaining import explained
from pltool._labs.common.lab import Note, Outcome, Report
from pltool._labs.common.plane import Plane, frame_around
from pltool._scene import Caption, Explanation, Field, LessonStep, Moving, Scene
from pltool._scene.marks import Numbers

_EXPLANATION = Explanation(
    "The run stopped before its first step, for the reason given under the picture. The function "
    "is drawn only where it has a value. If the start is in a blank part, move it.",
    LessonStep("descent", 1, "A parabola overhead"),
)


@dataclass(frozen=True)
class Halted(Outcome):
    """Shows where the function is defined, so that the user can move the start there."""

    report: Report
    function: Callable[[Array], Array]
    domain: Domain
    start: Array
    trace_columns: Sequence[str]
    fields: Sequence[str] = ()
    """Of the lab's summary, which scripts count on. They are all null."""
    names: Sequence[str] = ()
    """Of the variables."""

    def trace(self) -> dict[str, Numbers]:
        return {name: np.empty(0) for name in self.trace_columns}

    def details(self) -> dict[str, Any]:
        return dict.fromkeys(self.fields)

    def notes(self) -> list[Note]:
        return []

    def scene(self, experiment: Any) -> Scene:
        frame = frame_around(self.domain, self.start[None])
        plane = Plane(self.domain, frame, self.start, names=self.names)
        title = "The run could not begin"
        if plane.dimension == 1:
            view = plane.curve_view(title, self.function(plane.curve_nodes), [], self.start)
        else:
            field = Field(plane.grids(self.function), "f", clip=plane.clip)
            view = plane.view(title, [field], self.start)
        caption = Caption([self.report.message])
        scene = Scene({"theta": [view]}, ["theta"], [1], Moving(np.zeros(1)), caption)
        return explained(scene, "", {"theta": _EXPLANATION})
