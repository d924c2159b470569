"""One step of a lesson: its words and controls on the left, and its figure on the right."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from pltool._experiment.links import query_of
from pltool._experiment.schema import SHOW, Table, dump
from pltool._labs.common.lab import Experiment, Report
from pltool._labs.common.verdicts import split_checks, verdict_table
from pltool._lessons.figure import WithControls, before_prediction
from pltool._lessons.lesson import Challenge, Estimate, Prediction, Step
from pltool._lessons.proof import data_of, marks
from pltool._lessons.quantities import Quantities
from pltool._lessons.typesetting import Typesetter
from pltool._pages.duality import prices
from pltool._pages.elements import Button, Columns, Element, Folder, Group, Link, Prose, Text
from pltool._pages.form import chosen_controls
from pltool._pages.lab_state import LabState
from pltool._pages.lesson_questions import challenge_html, estimate_html, prediction_html
from pltool._pages.lesson_work import StepWork
from pltool._pages.messages import messages
from pltool._pages.student import StepVisit, Student

_SOURCE = "The step's experiment"


def lesson_step(student: Student, work: StepWork, with_solution: bool) -> Group:
    step, question = work.step, work.step.question
    if step.data is None:
        return Group("lesson-plain", [Prose("opening", Typesetter(student.locate).opening(step))])
    student.prove(step)
    visit = _visit(student, step.data, work)
    state, predicts = visit.state, isinstance(question, Prediction | Estimate)
    guessing, controls = predicts and work.guess is None, state.display.controls or ()
    state.adjust_scene = before_prediction if guessing else WithControls(controls)
    experiment, mistake = state.check()
    if experiment is not None:
        with student.waiting() as progress:
            mistake = state.run(experiment, progress)
    if state.experiment is None or state.shown is None or state.shown_for is None:
        raise step.place.error(mistake)
    settings = dump(state.experiment)
    changed = settings | {SHOW: step.data[SHOW]} != step.data
    visit.settings = settings if changed else None
    work.keep(visit.settings)
    quantities = Quantities(state.shown_for.experiment, state.shown.outcome(), strict=False)
    if predicts and visit.own_run is None:
        visit.own_run = student.quantities(step, {}) if changed else quantities

    typesetter = Typesetter(student.locate, quantities)
    words: list[Element] = [Prose("opening", typesetter.opening(step))]
    if isinstance(question, Prediction | Estimate):
        own_words = Typesetter(student.locate, visit.own_run)
        if isinstance(question, Prediction):
            asked, take = prediction_html(question, own_words, work.guess, changed), work.choose
        else:
            asked, take = estimate_html(question, own_words, work, changed), work.estimate
        closing = "" if guessing else typesetter.closing(step)
        words.append(Prose(f"prediction:{state.name}", asked + closing, take))
    words += _controls(state, () if guessing else controls)
    if isinstance(question, Challenge):
        met = list(marks(question, quantities).values())
        if question.code is not None:
            words += student.code_editor(state, question)
            met = [each and bool(state.shown_code) for each in met]
            if work.done and not state.shown_code:
                words.append(Text("✓ You have solved this. Press Run to see it again.", "caption"))
        if all(met):
            work.finish()
        goals = challenge_html(step, question, typesetter, met, with_solution)
        solve = (lambda _: _solve(step, question, state)) if with_solution else None
        words.append(Prose(f"challenge:{state.name}", goals, solve))

    # A player for each step, so that a pause in one does not carry over to the next.
    figure: list[Element] = [state.figure(replace(state.playback, editable=True, held=guessing))]
    if not guessing:
        figure += [messages(state, mistake), *_violations(state.shown.report)]
        figure.append(_exits(step.data, state, state.experiment))
    return Group("lesson", [Columns([words, figure], [1, 1.8], "apart")])


def _visit(student: Student, data: Table, work: StepWork) -> StepVisit:
    key = f"lesson:{zlib.crc32(work.name.encode())}"
    if key not in student.visits:
        state = student.new_state(data["lab"], key)
        state.playthrough = zlib.crc32(key.encode())
        state.open(lambda: data, _SOURCE)
        student.visits[key] = StepVisit(state)
    visit = student.latest_visit = student.visits[key]
    if (settings := work.settings) != visit.settings:
        visit.settings = settings
        visit.state.open(lambda: (settings or data) | {SHOW: data[SHOW]}, "Your saved run")
    return visit


def _controls(state: LabState, paths: Sequence[str]) -> Iterator[Element]:
    if state.lab == "duality" and "multipliers" in paths:
        yield from prices(state)
        paths = [path for path in paths if path != "multipliers"]
    for controls in chosen_controls(state, paths):
        yield Group("", controls)


def _violations(report: Report) -> Iterator[Folder]:
    if broken := split_checks(report.checks)[0]:
        table = Group("verdicts", [Text(verdict_table(broken, str))])
        yield Folder("", "Verdicts", lambda: [table])


def _exits(data: Table, state: LabState, experiment: Experiment) -> Group:
    exits: list[Element] = []
    if state.display.controls:
        reset = partial(state.open, lambda: data, _SOURCE)
        exits.append(Button("lesson:reset", "Reset this step", reset, "small"))
    title, query = "Open this run in its lab →", query_of(experiment)
    exits.append(Link("lesson:lab", title, state.lab, query, small=True, code=state.shown_code))
    return Group("", exits, row=True)


def _solve(step: Step, challenge: Challenge, state: LabState) -> None:
    """From the step's own settings, as it was proved: the student's others could spoil it."""
    state.open(lambda: data_of(step, challenge.solution), "The solution")
    if challenge.code is not None:
        state.offered_code = challenge.solution_code
