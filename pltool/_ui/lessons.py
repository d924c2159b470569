"""The list of lessons, and moving through one."""

import os
from functools import lru_cache
from html import escape
from pathlib import Path

import streamlit as st

from pltool._engine.core.errors import PltoolError, suggest
from pltool._labs.common.prose import literal
from pltool._lessons import OWN_LESSONS_VARIABLE, lesson_files
from pltool._lessons.lesson import Lesson
from pltool._lessons.reading import read_lesson, slug_of
from pltool._lessons.typesetting import Typesetter
from pltool._ui.lesson_components import lesson_styles, served, show_html
from pltool._ui.lesson_step import show_step
from pltool._ui.lesson_work import Work, students_work
from pltool._ui.navigation import begin_page

_PLAIN = Typesetter(served)


@lru_cache(maxsize=200)
def _read(path: Path, slug: str, modified: int) -> Lesson:
    return read_lesson(path, slug)


def _lesson(path: Path, slug: str) -> Lesson:
    """A teacher's edits show as soon as the file is saved."""
    return _read(path, slug, path.stat().st_mtime_ns)


def _go_to(slug: str | None = None, number: int = 1) -> None:
    st.query_params.from_dict({"lesson": slug, "step": str(number)} if slug else {})


def lessons_page(*, title: str, introduction: str) -> None:
    begin_page()
    st.html(lesson_styles())
    own_folder, slug = os.environ.get(OWN_LESSONS_VARIABLE), st.query_params.get("lesson")
    with students_work(f"{slug}:{st.query_params.get('step')}", _go_to) as work:
        try:
            files = lesson_files(Path(own_folder) if own_folder else None)
            slugs = list(files)
            names = {path.stem: each for each, path in files.items()} | {s: s for s in slugs}
            # A number in the address is ignored, so that links outlast a reordering.
            if found := slug and (names.get(slug) or names.get(slug_of(Path(f"{slug}.md")))):
                slug = found
                following = next(iter(slugs[slugs.index(slug) + 1 :]), None)
                _show_lesson(_lesson(files[slug], slug), following, work)
                return
            st.markdown(f"# {title}\n{introduction}", anchors=False)
            if slug is not None:
                st.error(literal(f"There is no lesson “{slug}”. {suggest(slug, files)}"))
            _show_list(files, work)
        except PltoolError as error:
            st.error(literal(str(error)))


def _show_list(files: dict[str, Path], work: Work) -> None:
    cards = "".join(
        f'<div class="card">{_card(number, path, slug, work)}</div>'
        for number, (slug, path) in enumerate(files.items(), start=1)
    )
    show_html(f'<div class="cards">{cards}</div>', "list", _go_to)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Your answers and settings are kept in this browser.", width="content")
        if work.names:
            with st.popover(":small[Start afresh]", type="tertiary"):
                st.button("Erase my work in all lessons", on_click=work.clear)


def _card(number: int, path: Path, slug: str, work: Work) -> str:
    try:
        lesson = _lesson(path, slug)
    except PltoolError as error:
        return f'<p class="wrong" role="alert">{escape(str(error))}</p>'
    done, count = work.done(lesson)
    card = f'<button value="{escape(slug)}">{number}. {_PLAIN.title(lesson)}&nbsp;→</button>'
    card += _PLAIN.paragraphs(lesson.about)
    if done == count:
        return f'{card}<p class="remark right">✓ Finished</p>'
    return f'{card}<p class="remark">{done} of {count} questions done</p>' if done else card


def _show_lesson(lesson: Lesson, following: str | None, work: Work) -> None:
    text, count = st.query_params.get("step", "1"), len(lesson.steps)
    if text not in map(str, range(1, count + 1)):
        st.error(literal(f"This lesson has steps 1 to {count}, and no step “{text}”."))
        st.button("Begin the lesson", on_click=_go_to, args=(lesson.slug,))
        return
    number = int(text)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-heading"):
        with st.container():
            show_html(f"<h1>{_PLAIN.title(lesson)}</h1>", "title")
        st.markdown(f"Step {number} of {count}", width="content")
        _show_ways(lesson, number, following, "top")
    step = lesson.steps[number - 1]
    steps_work = work.of(lesson, step)
    show_step(step, steps_work, lesson.shows_solutions)
    if number == count and step.question is None:
        steps_work.finish()
    with st.container(horizontal=True, key="lesson-onward"):
        _show_ways(lesson, number, following, "bottom")
    show_html(f'<div class="remark">{_PLAIN.paragraphs(lesson.footnote)}</div>', "footnote")


def _show_ways(lesson: Lesson, number: int, following: str | None, where: str) -> None:
    back = (lesson.slug, number - 1) if number > 1 else ()
    st.button("Back" if back else "All lessons", f"lesson:back:{where}", on_click=_go_to, args=back)
    label, onward = "Next", (lesson.slug, number + 1)
    if number == len(lesson.steps):
        label, onward = "Next lesson" if following else "Finish", (following or "", 1)
    st.button(label, f"lesson:next:{where}", type="primary", on_click=_go_to, args=onward)
