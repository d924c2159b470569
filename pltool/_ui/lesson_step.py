"""One step of a lesson: its words and controls on the left, and its figure on the right."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pltool._experiment.display import SHOW
from pltool._experiment.links import query_of
from pltool._experiment.schema import Table, dump
from pltool._labs.common.lab import Experiment, Report
from pltool._labs.common.verdicts import split_checks, verdict_table
from pltool._lessons.estimates import (
    accepts,
    answer_of,
    format_answer,
    format_tolerance,
)
from pltool._lessons.figure import WithControls, before_prediction
from pltool._lessons.lesson import Challenge, Estimate, Prediction, Step
from pltool._lessons.proof import data_of, marks, prove_step
from pltool._lessons.quantities import Quantities
from pltool._lessons.reading import is_built_in
from pltool._lessons.typesetting import Typesetter
from pltool._scene import format_number
from pltool._serving.lessons import quantities_of
from pltool._ui.duality import show_prices
from pltool._ui.form import show_controls
from pltool._ui.lab_state import LabState
from pltool._ui.lesson_components import served, show_html
from pltool._ui.lesson_work import StepWork
from pltool._ui.navigation import page_file
from pltool._ui.player import show_player
from pltool._ui.verdicts import show_messages
from pltool._ui.waiting import waiting

_SOURCE = "The step's experiment"
_CHANGED = (
    '<p class="remark">That was for the step’s own settings, and the figure now shows yours. '
    "Reset this step to see the answer again.</p>"
)
_PROVED: set[str] = set()
"""Teachers' steps, word for word, that have been run and found right."""


@dataclass
class _Visit:
    """A step while the student's session lasts."""

    state: LabState
    settings: Table | None = None
    """The student's, as `state` last had them. Their browser may yet bring others."""
    own_run: Quantities | None = None
    """A prediction is about this run, whatever the student sets afterwards."""


def _visit(data: Table, work: StepWork) -> _Visit:
    key = f"lesson:{zlib.crc32(work.name.encode())}"
    if key not in st.session_state:
        state = LabState(data["lab"], key, {}, playthrough=zlib.crc32(key.encode()))
        state.open(lambda: data, _SOURCE)
        st.session_state[key] = _Visit(state)
    visit: _Visit = st.session_state[key]
    if (settings := work.settings) != visit.settings:
        visit.settings = settings
        visit.state.open(lambda: (settings or data) | {SHOW: data[SHOW]}, "Your saved run")
    return visit


def _prove(step: Step, bar: Any) -> None:
    """The launcher proved the file, but the teacher may have saved it since."""
    if not is_built_in(step.place.file) and repr(step) not in _PROVED:
        with waiting(bar) as progress:
            prove_step(step, partial(quantities_of, step, progress))
        _PROVED.add(repr(step))


def show_step(step: Step, work: StepWork, with_solution: bool) -> None:
    if step.data is None:
        with st.container(key="lesson-plain"):
            show_html(Typesetter(served).opening(step), "opening")
        return
    bar = st.container(key="progress").empty()
    _prove(step, bar)
    visit = _visit(step.data, work)
    state, question = visit.state, step.question
    guessing = isinstance(question, Prediction | Estimate) and work.guess is None
    state.adjust_scene = (
        before_prediction if guessing else WithControls(state.display.controls or ())
    )
    experiment, mistake = state.check()
    if experiment is not None:
        mistake = state.run(experiment, bar)
    if state.experiment is None or state.shown is None:
        raise step.place.error(mistake)
    settings = dump(state.experiment)
    changed = settings | {SHOW: step.data[SHOW]} != step.data
    visit.settings = settings if changed else None
    work.keep(visit.settings)
    quantities = Quantities(state.experiment, state.shown.outcome(), strict=False)
    if isinstance(question, Prediction | Estimate) and visit.own_run is None:
        with waiting(bar) as progress:
            visit.own_run = quantities_of(step, progress, {}) if changed else quantities

    typesetter = Typesetter(served, quantities)
    words, figure = st.container(key="lesson").columns([1, 1.8], gap="medium")
    with words:
        show_html(typesetter.opening(step), "opening")
        if isinstance(question, Prediction | Estimate) and visit.own_run:
            if isinstance(question, Prediction):
                own_words = Typesetter(served, visit.own_run)
                asked, take = _prediction(question, own_words, work.guess, changed), work.choose
            else:
                asked, take = _estimate(question, visit.own_run, work, changed), work.estimate
            closing = "" if guessing else typesetter.closing(step)
            show_html(asked + closing, f"prediction:{state.name}", take)
        _show_controls(state, () if guessing else state.display.controls or ())
        if isinstance(question, Challenge):
            met = list(marks(question, quantities).values())
            if all(met):
                work.finish()
            goals = _challenge(step, question, typesetter, met, with_solution)
            solve = (lambda _: _solve(step, question, state)) if with_solution else None
            show_html(goals, f"challenge:{state.name}", solve)
    with figure:
        playback = replace(state.playback, editable=True, held=guessing)
        # A player for each step, so that a pause in one does not carry over to the next.
        show_player(state.shown.scene, f"{state.name}:player", playback, state.edit)
        if not guessing:
            show_messages(state, mistake)
            _show_violations(state.shown.report)
            _show_exits(step, state, state.experiment)


def _show_controls(state: LabState, paths: Sequence[str]) -> None:
    if state.lab == "duality" and "multipliers" in paths:
        show_prices(state)
        paths = [path for path in paths if path != "multipliers"]
    show_controls(state, paths, [st.container() for _ in paths])


def _show_violations(report: Report) -> None:
    if broken := split_checks(report.checks)[0]:
        with st.expander("Verdicts", type="compact"):
            st.container(key="verdicts").markdown(verdict_table(broken, str))


def _show_exits(step: Step, state: LabState, experiment: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if state.display.controls:
            original = (lambda: step.data, _SOURCE)
            st.button(
                ":small[Reset this step]", type="tertiary", on_click=state.open, args=original
            )
        label = ":small[Open this run in its lab →]"
        st.page_link(page_file(state.lab), label=label, query_params=query_of(experiment))


def _prediction(
    prediction: Prediction, words: Typesetter, guess: float | None, changed: bool
) -> str:
    """Buttons, since arrow keys in a radio group would answer at the first press."""
    parts = [words.question(prediction)]
    for index, option in enumerate(map(words.line, prediction.options)):
        right = index == prediction.answer
        if guess is None:
            parts.append(f'<button value="{index}">{option}</button>')
        elif changed and index == guess:
            parts.append(
                f'<button value="{index}" aria-disabled="true">You chose: {option}</button>'
                + _CHANGED
            )
        elif not changed and (right or index == guess):
            look, sign = ("right", "✓") if right else ("wrong", "✗")
            parts.append(
                f'<button value="{index}" class="{look}" aria-disabled="true">'
                f"{sign} {option}</button>"
            )
    return f"<aside>{''.join(parts)}</aside>"


def _estimate(estimate: Estimate, own_run: Quantities, work: StepWork, changed: bool) -> str:
    asked, guess = Typesetter(served, own_run).question(estimate), work.guess
    if guess is None:
        remark = f'<p class="remark">{format_tolerance(estimate)}</p>'
        if work.refusal:
            remark += f'<p class="wrong" role="alert">{work.refusal}</p>'
        box = '<input aria-label="Your answer" autocomplete="off" required>'
        return f"<aside>{asked}<form>{box}<button>Check</button></form>{remark}</aside>"
    answer, said = answer_of(estimate, own_run), f"You said {format_number(guess, 9)}."
    look, sign = ("right", "✓") if accepts(estimate, answer, guess) else ("wrong", "✗")
    marked = f"{sign} {said} The answer is {format_answer(estimate, answer)}."
    if changed:
        look, marked = "", said
    verdict = f'<p class="{look}" role="status" tabindex="-1">{marked}</p>'
    return f"<aside>{asked}{verdict}{_CHANGED if changed else ''}</aside>"


def _challenge(
    step: Step, challenge: Challenge, words: Typesetter, met: list[bool], with_solution: bool
) -> str:
    signs = {True: '<span class="right">✓</span>', False: "<span>○</span>"}
    goals = "".join(
        f"<li>{signs[done]} {goal}</li>"
        for goal, done in zip(words.goals(challenge), met, strict=True)
    )
    ending = '<button value="solution">Show a solution</button>' if with_solution else ""
    if all(met):
        ending = f'<div class="solved" role="status">{words.closing(step, "Solved.")}</div>'
    return f'<aside><p><strong>Goals</strong></p><ul class="goals">{goals}</ul>{ending}</aside>'


def _solve(step: Step, challenge: Challenge, state: LabState) -> None:
    """From the step's own settings, as it was proved: the student's others could spoil it."""
    state.open(lambda: data_of(step, challenge.solution), "The solution")
