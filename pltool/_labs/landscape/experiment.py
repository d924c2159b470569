"""The landscape experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain
from pltool._engine.objectives import AnyObjective
from pltool._engine.objectives.ripple import Ripple
from pltool._labs.common.function import properties_of, settle
from pltool._labs.common.lab import Experiment, Outcome
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
    unused_axes,
)
from pltool._labs.common.statement import function_lines
from pltool._labs.landscape.outcome import explore


@component
class Landscape(Experiment):
    title: ClassVar[str] = "Landscape"
    about: ClassVar[str] = "What PL means, and how it differs from convexity."
    place: ClassVar[int] = 4

    lab: Literal["landscape"] = "landscape"
    objective: AnyObjective = parameter(
        Ripple(),
        "Function",
        "The landscape to explore.",
        first=True,
        resets=("domain", "start", "axes"),
    )
    domain: AnyDomain | None = domain_parameter(first=True)
    steps: int = parameter(
        20,
        "Steps",
        "How many steps of size 1/β the probe takes from the start.",
        least=1,
        most=2000,
        slider=(1, 200),
        first=True,
    )
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    given: Given = given_parameter()

    def __post_init__(self) -> None:
        self._settle(**settle(self, self.objective.default_domain))

    def unused(self) -> Mapping[str, str]:
        return {"seed": "", **unused_axes(len(self.start or ()))}

    def statement(self) -> list[str]:
        return function_lines(self.objective, self.domain)

    def compute(self, progress: Progress) -> Outcome:
        return explore(*properties_of(self), self.steps, progress)
