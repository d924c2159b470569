"""Running a lesson's steps, to find the mistakes that reading it cannot."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.core.errors import PltoolError
from pltool._experiment.display import Display, validate_shown
from pltool._experiment.edits import with_values
from pltool._experiment.schema import Table
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment
from pltool._lessons.estimates import answer_of
from pltool._lessons.lesson import Challenge, Estimate, Lesson, Step
from pltool._lessons.quantities import Quantities
from pltool._scene import Scene
from pltool._scene.variants import with_panels


@dataclass(frozen=True)
class StepRun:
    scene: Scene
    display: Display
    quantities: Quantities


def data_of(step: Step, settings: Mapping[str, Any]) -> Table:
    return with_values(step.data or {}, settings.items())


def experiment_of(step: Step, settings: Mapping[str, Any]) -> tuple[Experiment, Display]:
    return validate_shown(data_of(step, settings))


def run_step(step: Step, settings: Mapping[str, Any] | None = None) -> StepRun:
    try:
        experiment, display = experiment_of(step, settings or {})
        outcome = outcome_of(experiment)
        with np.errstate(all="ignore"):
            scene = outcome.scene(experiment)
        scene = with_panels(scene, display.panels) if display.panels else scene
    except PltoolError as error:
        raise step.place.error(error) from None
    return StepRun(scene, display, Quantities(experiment, outcome, strict=True))


def marks(challenge: Challenge, quantities: Quantities) -> dict[str, bool]:
    """Whether a run meets each goal."""
    try:
        return {words: quantities.meets(condition) for words, condition in challenge.goals.items()}
    except PltoolError as error:
        raise challenge.place.error(error) from None


def prove(lesson: Lesson) -> None:
    """Raise at the first number, panel or challenge that does not work."""
    for step in lesson.steps:
        if step.data is not None:
            prove_step(step, lambda settings: run_step(step, settings).quantities)  # noqa: B023


def prove_step(step: Step, run: Callable[[Mapping[str, Any]], Quantities]) -> None:
    """`run` gives the step's strict quantities, with some settings on top."""
    question, quantities = step.question, run({})
    quantities.fill(step.opening)
    if isinstance(question, Estimate):
        answer_of(question, quantities)
    if isinstance(question, Challenge) and question.code is not None:
        # A lesson's code runs only in a visitor's browser, so its solution is not tried here.
        marks(question, quantities := quantities.lenient())
        run(question.solution)
    elif isinstance(question, Challenge):
        if all(marks(question, quantities.lenient()).values()):
            raise question.place.error("the experiment meets every goal before the student begins.")
        quantities = run(question.solution)
        for words, met in marks(question, quantities).items():
            if not met:
                raise question.place.error(f"the solution does not meet the goal “{words}”.")
    for prose in (*step.asked, step.closing):
        quantities.fill(prose)
