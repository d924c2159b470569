"""The list of lessons, and moving through one."""

import os
from functools import lru_cache
from pathlib import Path

import streamlit as st

from pltool._engine.errors import PltoolError, suggest
from pltool._labs.prose import literal
from pltool._lessons import OWN_LESSONS_VARIABLE, lesson_files
from pltool._lessons.lesson import Lesson
from pltool._lessons.reading import read_lesson
from pltool._ui.lesson_step import show_step
from pltool._ui.navigation import begin_page

_CARDS_A_ROW = 3


@lru_cache(maxsize=200)
def _read(path: Path, modified: int) -> Lesson:
    return read_lesson(path)


def _lesson(path: Path) -> Lesson:
    """A teacher's edits show as soon as the file is saved."""
    return _read(path, path.stat().st_mtime_ns)


def _go_to(slug: str | None = None, number: int = 1) -> None:
    st.query_params.from_dict({"lesson": slug, "step": str(number)} if slug else {})


def lessons_page(*, title: str, introduction: str) -> None:
    begin_page()
    own_folder, slug = os.environ.get(OWN_LESSONS_VARIABLE), st.query_params.get("lesson")
    try:
        files = lesson_files(Path(own_folder) if own_folder else None)
        if slug in files:
            slugs = list(files)
            following = next(iter(slugs[slugs.index(slug) + 1 :]), None)
            _show_lesson(_lesson(files[slug]), following)
            return
        st.markdown(f"# {title}\n{introduction}", anchors=False)
        if slug is not None:
            st.error(literal(f"There is no lesson “{slug}”. {suggest(slug, files)}"))
        with st.container(key="lesson-cards"):
            _show_cards(list(files.values()))
    except PltoolError as error:
        st.error(literal(str(error)))


def _show_cards(paths: list[Path]) -> None:
    for first in range(0, len(paths), _CARDS_A_ROW):
        cards = zip(st.columns(_CARDS_A_ROW, border=True), paths[first:], strict=False)
        for number, (card, path) in enumerate(cards, start=first + 1):
            try:
                lesson = _lesson(path)
            except PltoolError as error:
                card.error(literal(str(error)))
                continue
            label = f"**{number}\\. {lesson.title} →**"
            card.button(label, path.name, type="tertiary", on_click=_go_to, args=(lesson.slug,))
            card.markdown(lesson.about)


def _show_lesson(lesson: Lesson, following: str | None) -> None:
    text, count = st.query_params.get("step", "1"), len(lesson.steps)
    if text not in map(str, range(1, count + 1)):
        st.error(literal(f"This lesson has steps 1 to {count}, and no step “{text}”."))
        st.button("Begin the lesson", on_click=_go_to, args=(lesson.slug,))
        return
    number = int(text)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-heading"):
        st.markdown(f"# {lesson.title}", anchors=False, width="stretch")
        st.markdown(f"Step {number} of {count}", width="content")
        back = (lesson.slug, number - 1) if number > 1 else ()
        st.button("Back" if back else "All lessons", "lesson:back", on_click=_go_to, args=back)
        label, onward = "Next", (lesson.slug, number + 1)
        if number == count:
            label, onward = "Next lesson" if following else "Finish", (following or "", 1)
        st.button(label, "lesson:next", type="primary", on_click=_go_to, args=onward)
    show_step(lesson.steps[number - 1], f"{lesson.slug}:{number}")
    st.caption(lesson.footnote)
