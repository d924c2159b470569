"""What the labs on one function share: their keys, and what they say of it."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Array, Vector, as_vector
from pltool._engine.core.constants import Given
from pltool._engine.core.ending import decide_ending
from pltool._engine.core.text import format_point
from pltool._engine.domains import AnyDomain
from pltool._engine.objectives import Objective
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.table_fit import TableFit
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Experiment, Note, Report
from pltool._labs.common.prose import constants_sentence, literal, math
from pltool._labs.common.space import check_axes, settle_space, start_notices, unused_axes
from pltool._labs.common.statement import function_lines
from pltool._scene import format_number


def _properties_of(
    objective: Objective, domain: AnyDomain, start: Vector, given: Given
) -> FunctionProperties:
    inside = domain.project(np.array(start, dtype=float))
    return FunctionProperties(objective, domain, inside, given)


@lru_cache(maxsize=4)
def _kept_properties_of(
    objective: Objective, domain: AnyDomain, start: Vector, given: Given
) -> FunctionProperties:
    """Estimating the constants can cost more than a run, and another method or step shares them."""
    inside = domain.project(np.array(start, dtype=float))
    return _before_any_start(objective, domain, len(start), given).starting_at(inside)


@lru_cache(maxsize=4)
def _before_any_start(
    objective: Objective, domain: AnyDomain, dimension: int, given: Given
) -> FunctionProperties:
    return _properties_of(objective, domain, (0.0,) * dimension, given)


class FunctionExperiment(Experiment):
    """An objective, with its domain and start. A lab declares these keys, in its own order."""

    objective: Objective
    domain: AnyDomain | None
    axes: tuple[int, int]
    start: Vector | None
    given: Given

    def __post_init__(self) -> None:
        if not self.objective.awaits_table:
            self._settle_and_check()

    def _settle_and_check(self) -> None:
        domain, start = self._space()
        self._check_objective(len(start))
        check_axes(self.axes, len(start))
        self._settle(domain=domain, start=start)

    def _check_objective(self, dimension: int) -> None:
        self.objective.check_dimension(dimension)

    def _default_domain(self, dimension: int) -> AnyDomain:
        return self.objective.default_domain(dimension)

    def _space(self) -> tuple[AnyDomain, Vector]:
        natural = self.objective.natural_dimension
        domain, start = settle_space(self.domain, self.start, natural, self._default_domain)
        if self.start is None and isinstance(self.objective, TableFit):
            start = as_vector(domain.project(np.zeros(len(start))))
        return domain, start

    def _properties(self) -> tuple[FunctionProperties, list[str]]:
        """With notices on the function and the start."""
        domain, start = self._space()
        # A user's table must not outlive its run.
        find = _properties_of if isinstance(self.objective, TableFit) else _kept_properties_of
        properties = find(self.objective, domain, start, self.given)
        return properties, self.objective.notices + start_notices(domain, start)

    def unused(self) -> Mapping[str, str]:
        return unused_axes(len(self.start or ()))

    def statement(self) -> list[str]:
        return function_lines(self.objective, self.domain)


def undefined_at(point: Array) -> str:
    return (
        f"The function or its gradient is undefined at {format_point(point)}. Move the start, or "
        "choose a domain on which both are defined."
    )


def halted(
    properties: FunctionProperties, notices: Sequence[str], trace_columns: Sequence[str]
) -> Halted:
    report = Report(decide_ending(undefined=True).status, undefined_at(properties.start), notices)
    return Halted(
        report,
        properties.objective.value,
        properties.domain,
        properties.start,
        ["step", *trace_columns],
        ["constants"],
        properties.objective.names(len(properties.start)),
    )


def constants_summary(properties: FunctionProperties) -> dict[str, Any]:
    summary = properties.constants.summary()
    if properties.not_smooth:
        summary["beta"]["value"] = float("inf")
    return summary


def function_note(properties: FunctionProperties, more: str = "") -> Note:
    constants = properties.constants
    sentence = constants_sentence(constants)
    if properties.not_smooth:
        sentence = (
            f"μ = {format_number(constants.mu.value)} ({constants.mu.origin}). "
            f"{properties.not_smooth} A typical curvature, {format_number(constants.beta.value)}, "
            "stands in for it in the step."
        )
    if properties.proof and properties.proved_result == "unknown":
        sentence += (
            " The minimum is not proved, so each gap is measured from the least value found."
        )
    formula = properties.objective.latex_in(len(properties.start))
    function = f"{math('f = ' + formula)}, on {literal(properties.domain.description)}."
    return Note("The function", f"{function}\n\n{sentence} {more}")
