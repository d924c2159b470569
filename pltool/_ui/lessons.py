"""The lessons in the app, which reads their files afresh and keeps work in the browser."""

import os
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from pathlib import Path
from textwrap import indent
from typing import Any

import streamlit as st

from pltool._engine.core.progress import Progress
from pltool._lessons import OWN_LESSONS_VARIABLE, lesson_files
from pltool._lessons.lesson import Challenge, Lesson, Step
from pltool._lessons.proof import prove_step
from pltool._lessons.reading import is_built_in, read_lesson
from pltool._pages import lessons
from pltool._pages.elements import Element, Text
from pltool._pages.lab_state import LabState
from pltool._pages.student import Student
from pltool._serving.cache import SHARED
from pltool._ui.drawing import draw
from pltool._ui.lesson_components import component, lesson_styles, served
from pltool._ui.navigation import begin_page
from pltool._ui.waiting import waiting

_NO_CODE = (
    "This server never runs a visitor's code. Try this challenge in the course's live site, "
    "where it runs in your own browser."
)
_PROVED: set[str] = set()
"""Teachers' steps, word for word, that have been run and found right."""


@lru_cache(maxsize=200)
def _read(path: Path, slug: str, modified: int) -> Lesson:
    return read_lesson(path, slug)


class _AppStudent(Student):
    bar: Any
    _files: Mapping[str, Path]

    def lesson_names(self) -> Mapping[str, str]:
        own_folder = os.environ.get(OWN_LESSONS_VARIABLE)
        self._files = lesson_files(Path(own_folder) if own_folder else None)
        return {slug: path.stem for slug, path in self._files.items()}

    def lesson(self, slug: str) -> Lesson:
        """A teacher's edits show as soon as the file is saved."""
        return _read(self._files[slug], slug, self._files[slug].stat().st_mtime_ns)

    def locate(self, address: str, lesson_file: str) -> str:
        return served(address, lesson_file)

    def waiting(self) -> AbstractContextManager[Progress]:
        return waiting(self.bar)

    def prove(self, step: Step) -> None:
        """The launcher proved the file, but the teacher may have saved it since."""
        if not is_built_in(step.place.file) and repr(step) not in _PROVED:
            prove_step(step, partial(self.quantities, step))
            _PROVED.add(repr(step))

    def new_state(self, lab: str, name: str) -> LabState:
        return LabState(lab, name, {})

    def code_editor(self, state: LabState, challenge: Challenge) -> Sequence[Element]:
        code = state.offered_code or challenge.code or ""
        return [Text(indent("\n".join(code.splitlines()), " " * 4)), Text(_NO_CODE, "info")]


def lessons_page() -> None:
    begin_page()
    st.html(lesson_styles())
    student: _AppStudent = st.session_state.setdefault("student", _AppStudent(SHARED))
    student.bar = st.container(key="progress").empty()
    work, query = student.work, st.query_params.to_dict()
    place = f"{query.get('lesson')}:{query.get('step')}"  # a new one scrolls to the top
    unseen = st.container(key="lesson-storage")
    with unseen:
        answer = component("browser")(
            key="lesson:reader",
            data={"changes": work.changes, "place": place, "session": work.session},
            on_stored_change=lambda: None,
            on_leave_change=st.query_params.clear,  # a click on this page in the menu
        )
    if isinstance(answer.get("stored"), dict):
        work.stored = answer["stored"]
    draw(lessons.lessons_page(student, query))
    with unseen:
        component("browser")(key="lesson:writer", data={"changes": work.changes})
