"""What the labs on one still function share: its survey, and what they say of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, Vector
from pltool._engine.domains import AnyDomain, Domain
from pltool._engine.objectives import Objective
from pltool._engine.objectives.properties import FunctionProperties
from pltool._labs.common.halted import Halted
from pltool._labs.common.lab import Note, Report
from pltool._labs.common.prose import constants_sentence, literal, math
from pltool._labs.common.space import check_axes, format_point, settle_space, start_notices
from pltool._scene import format_number


def settle(experiment: Any, default_domain: Callable[[int], AnyDomain]) -> dict[str, Any]:
    """The domain and start of an experiment with an objective, checked against each other."""
    objective: Objective = experiment.objective
    domain, start = settle_space(
        experiment.domain, experiment.start, objective.natural_dimension, default_domain
    )
    objective.check_dimension(len(start))
    check_axes(experiment.axes, len(start))
    return {"domain": domain, "start": start}


def properties_of(experiment: Any) -> tuple[FunctionProperties, list[str]]:
    """With notices on the start."""
    domain: Domain = experiment.domain
    start: Vector = experiment.start
    inside = domain.project(np.array(start, dtype=float))
    properties = FunctionProperties(experiment.objective, domain, inside, experiment.given)
    return properties, start_notices(domain, start)


def is_defined(objective: Objective, points: Array) -> NDArray[np.bool]:
    slopes = objective.gradient(points)
    return np.isfinite(objective.value(points) + slopes.sum(axis=-1) + points.sum(axis=-1))


def undefined_at(point: Array) -> str:
    return (
        f"The function or its gradient is undefined at {format_point(point)}. Move the start, or "
        "choose a domain on which both are defined."
    )


def halted(
    properties: FunctionProperties, notices: Sequence[str], trace_columns: Sequence[str]
) -> Halted:
    report = Report("undefined", undefined_at(properties.start), notices)
    return Halted(
        report,
        properties.objective.value,
        properties.domain,
        properties.start,
        ["step", *trace_columns],
        ["constants"],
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
    function = (
        f"{math('f = ' + properties.objective.latex)}, on {literal(properties.domain.description)}."
    )
    return Note("The function", f"{function}\n\n{sentence} {more}")
