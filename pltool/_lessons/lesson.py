"""A lesson: short steps, each with prose, a live figure, and perhaps a question."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._experiment.schema import Table

CODING_LABS = "descent", "game", "race"
"""Those in which a student can write an algorithm."""


@dataclass(frozen=True)
class Place:
    file: str
    line: int

    def error(self, problem: object, lines_down: int = 0) -> PltoolError:
        return PltoolError(f"{self.file}, line {self.line + lines_down}: {problem}")


@dataclass(frozen=True)
class Prose:
    """Markdown in which `{{ quantity }}` stands for a number from the step's run."""

    text: str
    place: Place


@dataclass(frozen=True)
class Prediction:
    question: Prose
    options: tuple[Prose, ...]
    answer: int | None
    """The right option, from 0. A site that holds no answers has None."""


@dataclass(frozen=True)
class Estimate:
    """A prediction that is answered with a number."""

    question: Prose
    answer: str
    """A number, or arithmetic on the names of the step's run. Empty in a site with no answers."""
    tolerance: float
    in_percent: bool
    """Whether the tolerance is a percentage of the answer."""
    place: Place


@dataclass(frozen=True)
class Challenge:
    goals: Mapping[str, str]
    """Each goal in words, and the condition on the run that meets it."""
    solution: Mapping[str, Any]
    """Settings that meet every goal, by dotted key."""
    place: Place
    solution_place: Place
    code: str | None = None
    """The algorithm that the student starts from, if they are to write one."""
    solution_code: str = ""

    @property
    def wordings(self) -> list[Prose]:
        return [Prose(words, self.place) for words in self.goals]


@dataclass(frozen=True)
class Step:
    title: str
    place: Place
    opening: Prose
    data: Table | None
    """The experiment and its `show` table."""
    question: Prediction | Estimate | Challenge | None
    closing: Prose
    """What follows the question, and stays hidden until that is answered."""
    fingerprint: str
    """Names a student's work. It changes with the step's blocks, and not with its text or place."""

    @property
    def asked(self) -> list[Prose]:
        """The words of its question."""
        if isinstance(self.question, Prediction):
            return [self.question.question, *self.question.options]
        if isinstance(self.question, Estimate):
            return [self.question.question]
        return self.question.wordings if self.question else []


@dataclass(frozen=True)
class Lesson:
    slug: str
    version: int
    title: str
    place: Place
    about: Prose
    """The first paragraph, for the list of lessons."""
    footnote: Prose
    """The other paragraphs before the first step, which stand under every step."""
    steps: tuple[Step, ...]
    shows_solutions: bool = True

    @property
    def preamble(self) -> list[Prose]:
        return [Prose(self.title, self.place), self.about, self.footnote]

    @property
    def words(self) -> list[Prose]:
        """All that it says."""
        steps = (
            each
            for step in self.steps
            for each in (Prose(step.title, step.place), step.opening, *step.asked, step.closing)
        )
        return [*self.preamble, *steps]
