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
from pltool._labs.common.function import FunctionExperiment
from pltool._labs.common.lab import Outcome
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
)
from pltool._labs.landscape.outcome import explore


@component
class Landscape(FunctionExperiment):
    title: ClassVar[str] = "Landscape"
    about: ClassVar[str] = "Which shapes of ground let descent find the bottom quickly."
    panels: ClassVar[str] = "theta ratio classes step progress gap proof proof_bounds"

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

    def unused(self) -> Mapping[str, str]:
        return {"seed": "", **super().unused()}

    def compute(self, progress: Progress) -> Outcome:
        return explore(*self._properties(), self.steps, progress)
