"""The lessons as a folder of pages that need no server."""

from collections.abc import Iterable, Sequence
from html import escape
from urllib.parse import quote

from pltool._engine.core.progress import Progress
from pltool._experiment.paths import format_value
from pltool._lessons.estimates import answer_of, format_answer, format_tolerance
from pltool._lessons.figure import before_prediction, first_tick, with_controls
from pltool._lessons.lesson import Challenge, Lesson, Prediction, Step
from pltool._lessons.pictures import embedded
from pltool._lessons.proof import StepRun, run_step
from pltool._lessons.reading import is_built_in
from pltool._lessons.typesetting import Typesetter
from pltool._render.document import document, player_html
from pltool._render.wire import Playback, encode
from pltool._scene.variants import with_panels

_FIXED = (
    "In this copy every figure is one finished run. It plays, scrubs, zooms and shows values under "
    "the pointer, but its settings are fixed, so sliders are missing and challenges are not "
    "marked. The pltool app has both."
)
_PLAIN = Typesetter(embedded)


def page_name(lesson: Lesson) -> str:
    return f"lesson-{lesson.slug}.html"


def site_files(lessons: Sequence[Lesson], progress: Progress) -> dict[str, str]:
    def link(lesson: Lesson) -> str:
        return f'<a href="{quote(page_name(lesson))}">{_PLAIN.title(lesson)}</a>'

    contents = _list(
        "ol", (f"<strong>{link(each)}</strong>{_PLAIN.paragraphs(each.about)}" for each in lessons)
    )
    files = {"index.html": _page("Lessons", f"<h1>Lessons</h1><p>{_FIXED}</p>{contents}")}
    # A panel's explanation links to a built-in lesson only if this site has it.
    linked = " ".join(each.slug for each in lessons if is_built_in(each.place.file))
    for index, lesson in enumerate(lessons):
        progress(index / len(lessons))
        onward = "".join(f" · Next: {link(each)}" for each in lessons[index + 1 : index + 2])
        parts = [
            f"<h1>{_PLAIN.title(lesson)}</h1>{_PLAIN.paragraphs(lesson.about)}",
            f"<p><em>{_FIXED}</em></p>",
            *(
                f'<a id="step-{number}"></a>{_step_html(step, lesson.shows_solutions)}'
                for number, step in enumerate(lesson.steps, start=1)
            ),
            f"<hr>{_PLAIN.paragraphs(lesson.footnote)}",
            f'<p><a href="index.html">All lessons</a>{onward}</p>',
        ]
        files[page_name(lesson)] = _page(lesson.title, "\n".join(parts), linked)
    return files


def _page(title: str, body: str, linked: str = "") -> str:
    return document(f"{title} · pltool", f'<article data-lessons="{linked}">{body}</article>')


def _step_html(step: Step, with_solution: bool) -> str:
    if step.data is None:
        return _PLAIN.opening(step)
    run, question = run_step(step), step.question
    # A goal may quote a number that only a run which meets it has.
    words = Typesetter(embedded, run.quantities.lenient())
    opening = words.opening(step)
    if question is None:
        return opening + _figure(run)
    if isinstance(question, Challenge):
        goals = f"<p><strong>Challenge.</strong></p>{_list('ul', words.goals(question))}"
        if question.code is not None:
            goals += _code(question.code)
        solution = _solution(step, question) if with_solution else ""
        return f"{opening}<aside>{goals}</aside>{_figure(run)}{solution}"
    if isinstance(question, Prediction):
        options = [words.line(option) for option in question.options]
        ways, answer = _list("ol", options), options[question.answer or 0]
    else:
        ways = f"<p>{format_tolerance(question)}</p>"
        answer = format_answer(question, answer_of(question, run.quantities))
    start = first_tick(before_prediction(with_panels(run.scene, [*run.scene.panels][:1])))
    stage = player_html(encode(start), Playback(held=True))
    asked = f"{opening}{stage}<aside>{words.question(question)}{ways}</aside>"
    if not with_solution:
        return asked
    outcome = f"<p><strong>{answer}</strong></p>{words.closing(step)}{_figure(run)}"
    return asked + _folded("Show what happens", outcome)


def _solution(step: Step, challenge: Challenge) -> str:
    if challenge.code is not None:
        return _folded("Show a solution", _code(challenge.solution_code))
    solved = run_step(step, challenge.solution)
    settings = ", ".join(
        f"{path} = {format_value(value)}" for path, value in challenge.solution.items()
    )
    closing = Typesetter(embedded, solved.quantities).closing(step)
    figure = player_html(encode(with_controls(solved.scene, ())), Playback())
    return _folded("Show a solution", f"<p>{escape(settings)}</p>{closing}{figure}")


def _code(text: str) -> str:
    return f"<pre><code>{escape(text)}</code></pre>"


def _figure(run: StepRun) -> str:
    return player_html(encode(with_controls(run.scene, ())), Playback(round=run.display.round))


def _list(tag: str, items: Iterable[str]) -> str:
    return f"<{tag}>{''.join(f'<li>{item}</li>' for item in items)}</{tag}>"


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"
