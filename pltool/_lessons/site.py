"""The lessons as a folder of pages that need no server."""

import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from pltool._engine.progress import Progress
from pltool._experiment.paths import format_value
from pltool._labs.prose import literal
from pltool._lessons.figure import awaiting_guess, offering
from pltool._lessons.lesson import Challenge, Lesson, Prediction, Step
from pltool._lessons.proof import run_step
from pltool._render.document import document, player_html
from pltool._render.markup import to_html
from pltool._render.wire import Cue, encode
from pltool._scene.staging import showing

_FIXED = (
    "In this copy every figure is one finished run. It plays, scrubs, zooms and shows values under "
    "the pointer, but its settings are fixed, so sliders are missing and challenges are not "
    "marked. The pltool app has both."
)


def site_files(lessons: Sequence[Lesson], progress: Progress) -> dict[str, str]:
    def link(lesson: Lesson) -> str:
        title = re.sub(r"[][]", r"\\\g<0>", lesson.title)
        return f"[{title}](lesson-{quote(lesson.slug)}.html)"

    contents = "\n".join(f"1. **{link(each)}**. {' '.join(each.about.split())}" for each in lessons)
    files = {"index.html": _page("Lessons", to_html(f"# Lessons\n{_FIXED}\n\n{contents}"))}
    for index, lesson in enumerate(lessons):
        progress(index / len(lessons))
        onward = "".join(f" · Next: {link(each)}" for each in lessons[index + 1 : index + 2])
        parts = [
            to_html(f"# {lesson.title}\n{lesson.about}\n\n*{_FIXED}*"),
            *map(_step_html, lesson.steps),
            to_html(f"---\n{lesson.footnote}\n\n[All lessons](index.html){onward}"),
        ]
        files[f"lesson-{lesson.slug}.html"] = _page(lesson.title, "\n".join(parts))
    return files


def _page(title: str, body: str) -> str:
    return document(f"{title} · pltool", f"<article>{body}</article>")


def _step_html(step: Step) -> str:
    if step.data is None:
        return to_html(f"## {step.title}\n{step.opening.text}")
    run, question = run_step(step), step.question
    fill = run.quantities.fill
    opening = to_html(f"## {step.title}\n{fill(step.opening)}")
    figure = player_html(encode(offering(run.scene, ())), Cue(round=run.display.round))
    if isinstance(question, Prediction):
        options = "\n".join(f"1. {fill(option)}" for option in question.options)
        asked = to_html(f"**Predict.** {fill(question.question)}\n\n{options}")
        answer = to_html(f"**{fill(question.options[question.answer])}**\n\n{fill(step.closing)}")
        stage = player_html(
            encode(awaiting_guess(showing(run.scene, [*run.scene.panels][:1]))), Cue(held=True)
        )
        return (
            f"{opening}{stage}<aside>{asked}</aside>{_folded('Show what happens', answer + figure)}"
        )
    if isinstance(question, Challenge):
        goals = to_html("**Challenge.**\n\n" + "\n".join(f"- {goal}" for goal in question.goals))
        solved = run_step(step, question.solution)
        settings = ", ".join(
            f"{path} = {format_value(value)}" for path, value in question.solution.items()
        )
        answer = to_html(f"{literal(settings)}\n\n{solved.quantities.fill(step.closing)}")
        answer += player_html(encode(offering(solved.scene, ())), Cue())
        return f"{opening}<aside>{goals}</aside>{figure}{_folded('Show a solution', answer)}"
    return opening + figure


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"
