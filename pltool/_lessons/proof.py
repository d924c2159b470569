"""Running a lesson's steps, to find the mistakes that reading it cannot."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.errors import PltoolError
from pltool._experiment.display import Display, validate_shown
from pltool._experiment.edits import edited
from pltool._labs import outcome_of
from pltool._lessons.lesson import Challenge, Lesson, Prediction, Step
from pltool._lessons.quantities import Quantities
from pltool._scene import Scene
from pltool._scene.staging import showing


@dataclass(frozen=True)
class StepRun:
    scene: Scene
    display: Display
    quantities: Quantities


def run_step(step: Step, settings: Mapping[str, Any] | None = None) -> StepRun:
    try:
        data = step.data or {}
        for path, value in (settings or {}).items():
            data = edited(data, path, value)
        experiment, display = validate_shown(data)
        outcome = outcome_of(experiment)
        with np.errstate(all="ignore"):
            scene = outcome.scene(experiment)
        scene = showing(scene, display.panels) if display.panels else scene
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
        if step.data is None:
            continue
        question, quantities = step.question, run_step(step).quantities
        quantities.fill(step.opening)
        if isinstance(question, Prediction):
            for prose in (question.question, *question.options):
                quantities.fill(prose)
        if isinstance(question, Challenge):
            if all(marks(question, quantities.lenient()).values()):
                raise question.place.error(
                    "the experiment meets every goal before the student begins."
                )
            quantities = run_step(step, question.solution).quantities
            for words, met in marks(question, quantities).items():
                if not met:
                    raise question.place.error(f"the solution does not meet the goal “{words}”.")
        quantities.fill(step.closing)
