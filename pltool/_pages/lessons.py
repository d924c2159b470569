"""The list of lessons, and moving through one."""

from collections.abc import Iterator, Mapping
from functools import partial
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from pltool._engine.core.errors import PltoolError, suggest
from pltool._labs.common.prose import literal
from pltool._lessons.lesson import Lesson
from pltool._lessons.reading import slug_of
from pltool._lessons.typesetting import Typesetter
from pltool._pages.elements import Button, Element, Group, Jump, Prose, Text
from pltool._pages.lesson_step import lesson_step
from pltool._pages.student import Student

_INTRODUCTION = (
    "# Lessons\nEach takes ten to fifteen minutes. You predict, watch what the algorithm really "
    "does, and finish with a challenge that the engine marks."
)


def lessons_page(student: Student, query: Mapping[str, str]) -> Iterator[Element]:
    try:
        stems, asked = student.lesson_names(), query.get("lesson")
        slugs = list(stems)
        names = {stem: slug for slug, stem in stems.items()} | {slug: slug for slug in slugs}
        # A number in the address is ignored, so that links outlast a reordering.
        if slug := asked and (names.get(asked) or names.get(slug_of(Path(f"{asked}.md")))):
            following = next(iter(slugs[slugs.index(slug) + 1 :]), None)
            yield from _lesson(student, student.lesson(slug), query.get("step", "1"), following)
            return
        yield Text(_INTRODUCTION)
        if asked is not None:
            yield Text(literal(f"There is no lesson “{asked}”. {suggest(asked, slugs)}"), "error")
        yield from _list(student, slugs)
    except PltoolError as error:
        yield Text(literal(str(error)), "error")


def _query(slug: str | None = None, number: int = 1) -> dict[str, str]:
    return {"lesson": slug, "step": str(number)} if slug else {}


def _list(student: Student, slugs: list[str]) -> Iterator[Element]:
    cards = "".join(
        f'<div class="card">{_card(student, number, slug)}</div>'
        for number, slug in enumerate(slugs, start=1)
    )
    yield Prose("list", f'<div class="cards">{cards}</div>', jumps=True)
    row: list[Element] = [Text("Your answers and settings are kept in this browser.", "caption")]
    if student.work.names:
        erase, warning = student.erase_work, "Erase my work in all lessons"
        row.append(Button("lesson:erase", "Start afresh", erase, "small", confirmation=warning))
    yield Group("", row, row=True)


def _card(student: Student, number: int, slug: str) -> str:
    try:
        lesson = student.lesson(slug)
    except PltoolError as error:
        return f'<p class="wrong" role="alert">{escape(str(error))}</p>'
    (done, count), words = student.work.done(lesson), Typesetter(student.locate)
    query = escape(urlencode(_query(slug)))
    card = f'<button value="{query}">{number}. {words.title(lesson)}&nbsp;→</button>'
    card += words.paragraphs(lesson.about)
    if done == count:
        return f'{card}<p class="remark right">✓ Finished</p>'
    return f'{card}<p class="remark">{done} of {count} questions done</p>' if done else card


def _lesson(
    student: Student, lesson: Lesson, asked: str, following: str | None
) -> Iterator[Element]:
    count, words = len(lesson.steps), Typesetter(student.locate)
    if asked not in map(str, range(1, count + 1)):
        yield Text(literal(f"This lesson has steps 1 to {count}, and no step “{asked}”."), "error")
        yield Jump("lesson:begin", "Begin the lesson", _query(lesson.slug))
        return
    number = int(asked)
    ways = partial(_ways, lesson, number, following)
    title = Group("", [Prose("title", f"<h1>{words.title(lesson)}</h1>")])
    place = Text(f"Step {number} of {count}")
    yield Group("lesson-heading", [title, place, *ways("top")], row=True)
    work = student.work.of(lesson, lesson.steps[number - 1])
    yield lesson_step(student, work, lesson.shows_solutions)
    if number == count and work.step.question is None:
        work.finish()
    yield Group("lesson-onward", ways("bottom"), row=True)
    yield Prose("footnote", f'<div class="remark">{words.paragraphs(lesson.footnote)}</div>')


def _ways(lesson: Lesson, number: int, following: str | None, where: str) -> list[Jump]:
    back, before = "All lessons", _query()
    if number > 1:
        back, before = "Back", _query(lesson.slug, number - 1)
    onward, after = "Next", _query(lesson.slug, number + 1)
    if number == len(lesson.steps):
        onward, after = "Next lesson" if following else "Finish", _query(following)
    return [
        Jump(f"lesson:back:{where}", back, before),
        Jump(f"lesson:next:{where}", onward, after, primary=True),
    ]
