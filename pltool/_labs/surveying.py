"""What the labs on one still function share: its survey, and what they say of it."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pltool._engine.arrays import Array, Vector
from pltool._engine.domains import AnyDomain, Domain
from pltool._engine.objectives import Objective
from pltool._engine.objectives.survey import Survey
from pltool._labs.halted import Halted
from pltool._labs.lab import Note, Report
from pltool._labs.prose import constants_sentence, literal, math
from pltool._labs.space import check_axes, settle_space, start_notices, written
from pltool._scene import figure


def settle(experiment: Any, default_domain: Callable[[int], AnyDomain]) -> dict[str, Any]:
    """The domain and start of an experiment with an objective, checked against each other."""
    objective: Objective = experiment.objective
    domain, start = settle_space(
        experiment.domain, experiment.start, objective.natural_dimension, default_domain
    )
    objective.check_dimension(len(start))
    check_axes(experiment.axes, len(start))
    return {"domain": domain, "start": start}


def survey_of(experiment: Any) -> tuple[Survey, list[str]]:
    """With notices on the start."""
    domain: Domain = experiment.domain
    start: Vector = experiment.start
    inside = domain.project(np.array(start, dtype=float))
    survey = Survey(experiment.objective, domain, inside, experiment.given)
    return survey, start_notices(domain, start)


def is_defined(objective: Objective, points: Array) -> NDArray[np.bool]:
    slopes = objective.gradient(points)
    return np.isfinite(objective.value(points) + slopes.sum(axis=-1) + points.sum(axis=-1))


def undefined_at(point: Array) -> str:
    return (
        f"The function or its gradient is undefined at {written(point)}. Move the start, or "
        "choose a domain on which both are defined."
    )


def halted(survey: Survey, notices: Sequence[str], trace_columns: Sequence[str]) -> Halted:
    report = Report("undefined", undefined_at(survey.start), notices)
    return Halted(
        report,
        survey.objective.value,
        survey.domain,
        survey.start,
        ["step", *trace_columns],
        ["constants"],
    )


def constants_summary(survey: Survey) -> dict[str, Any]:
    summary = survey.constants.summary()
    if survey.not_smooth:
        summary["beta"]["value"] = float("inf")
    return summary


def function_note(survey: Survey, more: str = "") -> Note:
    constants = survey.constants
    sentence = constants_sentence(constants)
    if survey.not_smooth:
        sentence = (
            f"μ = {figure(constants.mu.value)} ({constants.mu.origin}). {survey.not_smooth} "
            f"A typical curvature, {figure(constants.beta.value)}, stands in for it in the step."
        )
    function = f"{math('f = ' + survey.objective.latex)}, on {literal(survey.domain.description)}."
    return Note("The function", f"{function}\n\n{sentence} {more}")
