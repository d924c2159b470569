"""The descent experiment."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Vector
from pltool._engine.core.constants import Given
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import component, parameter
from pltool._engine.core.progress import Progress
from pltool._engine.descent.race import MAX_RIVALS, by_key, run_race
from pltool._engine.domains import AnyDomain, Box, WholeSpace
from pltool._engine.methods.choices import AnyMethod, default_method
from pltool._engine.methods.protocol import Method
from pltool._engine.methods.user_method import UserMethod
from pltool._engine.objectives import AnyObjective, Placement, Quadratic
from pltool._engine.objectives.composite import WithL1, has_l1_prox, with_l1
from pltool._engine.objectives.table_fit import AnyTableFit, TableFit
from pltool._engine.objectives.typed import TypedObjective
from pltool._labs.common.function import FunctionExperiment, halted
from pltool._labs.common.lab import MAX_ROUNDS, Outcome, columns
from pltool._labs.common.space import (
    axes_parameter,
    domain_parameter,
    given_parameter,
    start_parameter,
)
from pltool._labs.common.statement import function_lines
from pltool._labs.descent.outcome import DescentOutcome


@component
class Descent(FunctionExperiment):
    title: ClassVar[str] = "Descent"
    about: ClassVar[str] = "Ways of going downhill, each beside the speed that theory promises."
    panels: ClassVar[str] = "theta algorithm gap rates size flat distance calls idea zeros"

    lab: Literal["descent"] = "descent"
    version: int = 2
    objective: AnyObjective | AnyTableFit = parameter(
        Quadratic(), "Function", "What θ minimizes.", first=True
    )
    method: AnyMethod | None = parameter(
        None,
        "Method",
        "The one to follow. Its rivals run beside it.",
        first=True,
        resets=("domain", "start"),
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
    l1: float | None = parameter(
        None,
        "ℓ1 penalty c",
        "Adds c‖θ‖₁ to the function. Gradient descent and Nesterov meet it with a soft threshold.",
        least=0,
        most=1e9,
        slider=(0.01, 20),
        unset="none",
        first=True,
    )
    rivals: tuple[AnyMethod, ...] = parameter(
        (),
        "Rivals",
        "They race from the same start. With none named, gradient descent and Nesterov do.",
        longest=MAX_RIVALS,
        from_python=UserMethod,
    )
    epsilon: float | None = parameter(
        None,
        "Finish at the gap ε",
        "A method has arrived once its gap is this small.",
        least=1e-300,
        most=1e300,
        slider=(1e-12, 1),
    )
    axes: tuple[int, int] = axes_parameter()
    start: Vector | None = start_parameter()
    given: Given = given_parameter()

    def _settle_and_check(self) -> None:
        super()._settle_and_check()
        domain, start = self._space()
        inside = domain.project(np.array(start, dtype=float))
        if self.method is None:
            placement = Placement(domain, np.zeros((1, len(start))), start=inside)
            self._settle(method=default_method(self.objective, placement))
        if self.l1 and not has_l1_prox(domain):
            raise FieldError(
                "l1",
                "its proximal step is a soft threshold only on the whole space, a box, or a ball "
                "round the origin. Choose one of those as the domain, or leave l1 out.",
            )
        for key, method in by_key(self._methods()).items():
            if reason := method.unsuited(domain, inside):
                raise FieldError(key, reason)
            if self.l1 and not method.takes_l1:
                raise FieldError(
                    key,
                    f"{method.name} has no step for the kinks of an ℓ1 term. Choose gradient "
                    "descent, Nesterov, backtracking or the subgradient method, or leave l1 out.",
                )

    def _methods(self) -> list[Method]:
        return [each for each in (self.method, *self.rivals) if each is not None]

    def _default_domain(self, dimension: int) -> AnyDomain:
        free = isinstance(self.objective, TypedObjective | Quadratic | TableFit)
        domain = WholeSpace() if free else self.objective.default_domain(dimension)
        for method in reversed(self._methods()):
            domain = method.default_domain(domain, dimension)
        if isinstance(domain, Box) and isinstance(self.objective, TableFit):
            return self.objective.default_domain(dimension)
        return domain

    def _space(self) -> tuple[AnyDomain, Vector]:
        domain, start = super()._space()
        for method in self._methods() if self.start is None else ():
            start = method.default_start(start, domain)
        return domain, start

    def unused(self) -> Mapping[str, str]:
        return {"seed": "", **super().unused()}

    def only_compared(self) -> Sequence[str]:
        return ["epsilon"]

    def statement(self) -> list[str]:
        objective = WithL1(self.objective, self.l1) if self.l1 else self.objective
        return function_lines(objective, self.domain)

    def compute(self, progress: Progress) -> Outcome:
        (properties, notices), (method, *rivals) = self._properties(), self._methods()
        properties = with_l1(properties, self.l1 or 0.0)
        if not properties.objective.is_defined(properties.start):
            return halted(properties, notices, [*columns("theta", properties.start[None]), "gap"])
        race = run_race(properties, method, rivals, self.steps, self.epsilon, progress)
        return DescentOutcome(race, self.steps, notices)
