"""One visitor to the lessons, and what those need of the app or the site that shows them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress
from pltool._experiment.schema import Table
from pltool._lessons.lesson import Challenge, Lesson, Step
from pltool._lessons.proof import experiment_of
from pltool._lessons.quantities import Quantities
from pltool._pages.elements import Element
from pltool._pages.lab_state import LabState
from pltool._pages.lesson_work import Work
from pltool._serving.cache import Cache
from pltool._serving.showing import Request


@dataclass
class StepVisit:
    """A step while the student's visit lasts."""

    state: LabState
    settings: Table | None = None
    """The student's, as `state` last had them. Their browser may yet bring others."""
    own_run: Quantities | None = None
    """A prediction is about this run, whatever the student sets afterwards."""


class Student(ABC):
    def __init__(self, cache: Cache) -> None:
        self.cache, self.work = cache, Work()
        self.visits: dict[str, StepVisit] = {}
        self.latest_visit: StepVisit | None = None

    @abstractmethod
    def lesson_names(self) -> Mapping[str, str]:
        """By slug and in order, the name of each lesson's file, without its suffix."""

    @abstractmethod
    def lesson(self, slug: str) -> Lesson: ...

    @abstractmethod
    def locate(self, address: str, lesson_file: str) -> str:
        """Where the browser finds a lesson's picture."""

    @abstractmethod
    def waiting(self) -> AbstractContextManager[Progress]: ...

    @abstractmethod
    def prove(self, step: Step) -> None:
        """Raises at a mistake in a step that has not been proved before."""

    @abstractmethod
    def new_state(self, lab: str, name: str) -> LabState: ...

    @abstractmethod
    def code_editor(self, state: LabState, challenge: Challenge) -> Sequence[Element]:
        """For a challenge to write an algorithm."""

    def erase_work(self) -> None:
        self.work.clear()

    def quantities(self, step: Step, settings: Mapping[str, Any]) -> Quantities:
        """From the cache, so that proving a step and showing it take one run between them."""
        try:
            experiment, display = experiment_of(step, settings)
            with self.waiting() as progress:
                shown = self.cache.get(Request(experiment, display.panels), progress)
        except PltoolError as error:
            raise step.place.error(error) from None
        return Quantities(experiment, shown.outcome(), strict=True)
