"""One step of a lesson: its words and controls on the left, and its figure on the right."""

import re
import zlib
from dataclasses import dataclass, replace

import streamlit as st

from pltool._experiment.links import query_of
from pltool._labs.lab import Experiment, Report
from pltool._labs.prose import verdict_table
from pltool._lessons.figure import Offering, awaiting_guess
from pltool._lessons.lesson import Challenge, Prediction, Step
from pltool._lessons.proof import marks
from pltool._lessons.quantities import Quantities
from pltool._ui.form import show_controls
from pltool._ui.navigation import page_file
from pltool._ui.player import show_player
from pltool._ui.verdicts import show_messages
from pltool._ui.workbench import Workbench


@dataclass
class _Visit:
    """What a student has done in one step. It lasts until the step changes in the file."""

    bench: Workbench
    first_run: Quantities | None = None
    """A prediction is about this run, whatever the student sets afterwards."""
    guess: int | None = None

    def choose(self, option: int) -> None:
        if self.guess is None:
            self.guess = option


def _visit(step: Step, name: str) -> _Visit:
    data = step.data or {}
    key = f"lesson:{name}:{zlib.crc32(repr((data, step.question)).encode())}"
    if key not in st.session_state:
        bench = Workbench(data["lab"], key, {}, take=zlib.crc32(key.encode()))
        bench.open(lambda: data, "The step's experiment")
        st.session_state[key] = _Visit(bench)
    return st.session_state[key]


def _unbroken(text: str) -> str:
    """Mathematics keeps its value and its punctuation on its own line."""
    text = re.sub(r"(?<=\S\$) = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}", text)
    return re.sub(r"(?<=[^\s$]\$)(?=[.,:;?](\s|$))", "\N{WORD JOINER}", text)


def show_step(step: Step, name: str) -> None:
    if step.data is None:
        st.markdown(f"### {step.title}\n{_unbroken(step.opening.text)}", anchors=False)
        return
    visit, bar = _visit(step, name), st.container(key="progress").empty()
    bench, question = visit.bench, step.question
    guessing = isinstance(question, Prediction) and visit.guess is None
    bench.staging = awaiting_guess if guessing else Offering(bench.display.controls or ())
    experiment, mistake = bench.check()
    if experiment is not None:
        mistake = bench.run(experiment, bar)
    if bench.experiment is None or bench.shown is None:
        raise step.place.error(mistake)
    quantities = Quantities(bench.experiment, bench.shown.outcome(), strict=False)
    visit.first_run = visit.first_run or quantities

    words, figure = st.container(key="lesson").columns([1, 1.8], gap="medium")
    with words:
        st.markdown(f"### {step.title}\n{_unbroken(quantities.fill(step.opening))}", anchors=False)
        if isinstance(question, Prediction):
            _ask(question, visit.first_run, visit)
            if not guessing:
                st.markdown(_unbroken(quantities.fill(step.closing)))
        paths = () if guessing else bench.display.controls or ()
        show_controls(bench, paths, [st.container() for _ in paths])
        if isinstance(question, Challenge):
            _mark(step, question, quantities, bench)
    with figure:
        cue = replace(bench.cue, editable=True, held=guessing)
        # A player for each step, so that a pause in one does not carry over to the next.
        show_player(
            bench.shown.scene, f"lesson:player:{zlib.crc32(name.encode())}", cue, bench.edit
        )
        if not guessing:
            show_messages(bench, mistake)
            _show_violations(bench.shown.report)
            _show_exits(step, bench, bench.experiment)


def _show_violations(report: Report) -> None:
    if broken := [check for check in report.checks if check.verdict == "violated"]:
        with st.expander("Verdicts", type="compact"):
            st.markdown(verdict_table(broken, str))


def _show_exits(step: Step, bench: Workbench, experiment: Experiment) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if bench.display.controls:
            original = (lambda: step.data, "The step's experiment")
            st.button(
                ":small[Reset this step]", type="tertiary", on_click=bench.open, args=original
            )
        label = ":small[Open this run in its lab →]"
        st.page_link(page_file(bench.lab), label=label, query_params=query_of(experiment))


def _ask(prediction: Prediction, quantities: Quantities, visit: _Visit) -> None:
    """Buttons, since arrow keys in a radio group would answer at the first press."""
    with st.container(border=True, gap="xsmall", key="prediction"):
        st.markdown(f"**Predict.** {_unbroken(quantities.fill(prediction.question))}")
        for index, option in enumerate(prediction.options):
            label, key = quantities.fill(option), f"{visit.bench.name}:guess:{index}"
            if visit.guess is not None:
                label = f":green[✓ {label}]" if index == prediction.answer else f":red[✗ {label}]"
            if visit.guess in (None, index) or index == prediction.answer:
                st.button(label, key, width="stretch", on_click=visit.choose, args=(index,))
            else:
                st.empty()  # The chosen button keeps its place, and so the keyboard's focus.


def _mark(step: Step, challenge: Challenge, quantities: Quantities, bench: Workbench) -> None:
    met = marks(challenge, quantities)
    lines = [f":green[✓] {words}" if done else f"○ {words}" for words, done in met.items()]
    with st.container(border=True):
        st.markdown("  \n".join(["**Goals**", *lines]))
        if all(met.values()):
            st.success(f"**Solved.** {_unbroken(quantities.fill(step.closing)).strip()}")
        else:
            st.button(
                "Show a solution", type="tertiary", on_click=bench.edit, args=(challenge.solution,)
            )
