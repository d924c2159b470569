"""Mistakes with which a lesson can still be read, though not as its writer meant."""

from collections.abc import Iterator

from pltool._engine.core.errors import PltoolError
from pltool._experiment.edits import edited, locate
from pltool._lessons.figure import is_within, movable, with_controls
from pltool._lessons.lesson import Challenge, Lesson, Step
from pltool._lessons.pictures import picture_file
from pltool._lessons.proof import run_step
from pltool._lessons.quantities import PLACEHOLDER
from pltool._render.markup import pictures_in


def flaws(lesson: Lesson) -> Iterator[PltoolError]:
    for prose in lesson.preamble:
        if found := PLACEHOLDER.search(prose.text):
            yield prose.place.error(
                "a number from the run belongs in the text of a step with an experiment block.",
                prose.text.count("\n", 0, found.start()),
            )
    for prose in lesson.words:
        for address, lines_down in pictures_in(prose.text):
            try:
                picture_file(address, prose.place.file)
            except PltoolError as error:
                yield prose.place.error(error, lines_down)
    for step in lesson.steps:
        if isinstance(step.question, Challenge):
            for path in _out_of_reach(step, step.question):
                yield step.question.solution_place.error(
                    f"the solution sets {path}, which students cannot change. "
                    "Add it to show.controls."
                )


def _out_of_reach(step: Step, challenge: Challenge) -> Iterator[str]:
    data = step.data or {}
    controls = data["show"]["controls"]
    # A table's control is only its menu of kinds. A list's has all that is in it.
    lists = [
        path
        for path in controls
        if (found := locate(data, path)) and (found[0].is_list or found[0].holds_named_numbers)
    ]
    for path, value in challenge.solution.items():
        if path in controls or edited(data, path, value) == data:
            continue
        if path.endswith(".kind") and is_within(path, controls):
            continue
        if not is_within(path, lists) and not is_within(
            path, movable(with_controls(run_step(step).scene, controls))
        ):
            yield path
