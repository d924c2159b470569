"""The descent experiment."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.domains import AnyDomain, WholeSpace
from pltool._engine.methods.choices import AnyMethod
from pltool._engine.methods.gradient_descent import GradientDescent
from pltool._engine.methods.user_method import UserMethod
from pltool._engine.objectives import AnyObjective, Quadratic
from pltool._engine.objectives.typed import TypedObjective
from pltool._labs.common.function import FunctionExperiment
from pltool._labs.common.lab import MAX_ROUNDS, Outcome
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
)
from pltool._labs.descent.outcome import compare_methods


@component
class Descent(FunctionExperiment):
    title: ClassVar[str] = "Descent"
    about: ClassVar[str] = "Projected gradient descent and Nesterov's method, under their bounds."
    place: ClassVar[int] = 6

    lab: Literal["descent"] = "descent"
    objective: AnyObjective = parameter(Quadratic(), "Function", "What θ minimizes.", first=True)
    method: AnyMethod = parameter(
        GradientDescent(),
        "Method",
        "The one to follow. The other runs beside it.",
        first=True,
        from_python=UserMethod,
    )
    steps: int = parameter(
        100,
        "Steps T",
        "How many steps each method takes.",
        least=1,
        most=MAX_ROUNDS,
        slider=(10, 2000),
        first=True,
    )
    domain: AnyDomain | None = domain_parameter(first=True)
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    given: Given = given_parameter()

    def _default_domain(self, dimension: int) -> AnyDomain:
        if isinstance(self.objective, TypedObjective | Quadratic):
            return WholeSpace()
        return self.objective.default_domain(dimension)

    def unused(self) -> Mapping[str, str]:
        return {"seed": "", **super().unused()}

    def compute(self, progress: Progress) -> Outcome:
        return compare_methods(*self._properties(), self.method, self.steps, progress)
