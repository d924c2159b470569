"""A visitor to the live site's lessons."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import cast

from pltool._engine.core.progress import Progress, silent
from pltool._lessons.lesson import Challenge, Lesson, Step
from pltool._live.course import Course
from pltool._live.state import LiveState
from pltool._pages.elements import Element
from pltool._pages.lab_state import LabState
from pltool._pages.student import Student
from pltool._serving.cache import Cache


class LiveStudent(Student):
    def __init__(self, cache: Cache, course: Course) -> None:
        super().__init__(cache)
        self._course = course

    def lesson_names(self) -> Mapping[str, str]:
        return {slug: Path(each.place.file).stem for slug, each in self._course.lessons.items()}

    def lesson(self, slug: str) -> Lesson:
        return self._course.lessons[slug]

    def locate(self, address: str, lesson_file: str) -> str:
        return self._course.pictures.get(address, "data:,")

    def waiting(self) -> AbstractContextManager[Progress]:
        return nullcontext(silent)

    def prove(self, step: Step) -> None:
        """Every step was proved before the site was written."""

    def new_state(self, lab: str, name: str) -> LabState:
        return LiveState(lab, name, {}, cache=self.cache)

    def code_editor(self, state: LabState, challenge: Challenge) -> Sequence[Element]:
        return [cast(LiveState, state).editor(challenge.code or "", is_work=True)]

    def erase_work(self) -> None:
        super().erase_work()
        self.visits.clear()  # They hold the algorithms that were run.
