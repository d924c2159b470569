"""A site's lessons, as they travel from the teacher's machine to the browser's Python."""

import io
import pickle
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pltool._lessons.lesson import Challenge, Estimate, Lesson, Place, Prediction, Step
from pltool._lessons.reading import is_built_in
from pltool._paths import ASSETS


@dataclass(frozen=True)
class Course:
    lessons: dict[str, Lesson]
    """By slug."""
    pictures: dict[str, str]
    """Each picture's address in the site, by its address in the lessons."""
    tables: dict[str, str]
    """Each prepared table's address in the site, by its name."""


def without_solutions(lesson: Lesson) -> Lesson:
    """A visitor can read all that a site holds, so what is not to be shown must be left out."""

    def bare(step: Step) -> Step:
        match question := step.question:
            case None:
                return step
            case Prediction():
                question = replace(question, answer=None)
            case Estimate():
                question = replace(question, answer="")
            case Challenge():
                question = replace(question, solution={}, solution_code="")
        return replace(step, question=question, closing=replace(step.closing, text=""))

    return replace(lesson, steps=tuple(map(bare, lesson.steps)))


class _Packer(pickle.Pickler):
    def persistent_id(self, value: Any) -> tuple[bool, str, int] | None:
        """A file goes by its name alone, so that no path of the teacher's is published."""
        if isinstance(value, Place):
            return is_built_in(value.file), Path(value.file).name, value.line
        return None


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, place: tuple[bool, str, int]) -> Place:
        built_in, name, line = place
        return Place(str(ASSETS / "lessons" / name) if built_in else name, line)


def pack(course: Course) -> bytes:
    _Packer(file := io.BytesIO(), protocol=5).dump(course)
    return file.getvalue()


def unpack(packed: bytes) -> Course:
    return _Unpacker(io.BytesIO(packed)).load()
