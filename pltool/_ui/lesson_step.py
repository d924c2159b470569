"""One step of a lesson: its words and controls on the left, and its figure on the right."""

import zlib
from dataclasses import replace

import streamlit as st

from pltool._experiment.links import query_of
from pltool._lessons.lesson import Challenge, Prediction, Step
from pltool._lessons.proof import marks
from pltool._lessons.quantities import Quantities
from pltool._ui.form import show_controls
from pltool._ui.navigation import page_file
from pltool._ui.player import show_player
from pltool._ui.verdicts import show_messages
from pltool._ui.workbench import Workbench


def _bench_for(step: Step, name: str) -> Workbench:
    """The student's settings last until the lesson's file changes."""
    data = step.data or {}
    key = f"lesson:{name}:{zlib.crc32(repr(data).encode())}"
    if key not in st.session_state:
        st.session_state[key] = bench = Workbench(
            data["lab"], key, {}, take=zlib.crc32(key.encode())
        )
        bench.open(lambda: data, "The step's experiment")
    return st.session_state[key]


def show_step(step: Step, name: str) -> None:
    if step.data is None:
        st.markdown(f"### {step.title}\n{step.opening.text}", anchors=False)
        return
    bench, bar = _bench_for(step, name), st.container(key="progress").empty()
    experiment, mistake = bench.check()
    if experiment is not None:
        mistake = bench.run(experiment, bar)
    if bench.experiment is None or bench.shown is None:
        raise step.place.error(mistake)
    quantities = Quantities(bench.experiment, bench.shown.outcome, strict=False)
    question, guess_key = step.question, f"{bench.name}:guess"
    guessing = isinstance(question, Prediction) and guess_key not in st.session_state

    words, figure = st.container(key="lesson").columns([1, 1.9], gap="large")
    with words:
        st.markdown(f"### {step.title}\n{quantities.fill(step.opening)}", anchors=False)
        if isinstance(question, Prediction):
            _ask(question, quantities, guess_key)
            if not guessing:
                st.markdown(quantities.fill(step.closing))
        paths = () if guessing else bench.display.controls or ()
        show_controls(bench, paths, [st.container() for _ in paths])
        if isinstance(question, Challenge):
            _mark(step, question, quantities, bench)
    with figure:
        show_messages(bench, mistake, with_alerts=not guessing)
        show_player(
            bench.shown.scene, "lesson:player", replace(bench.cue, held=guessing), bench.edit
        )
        query = query_of(bench.experiment)
        st.page_link(
            page_file(bench.lab), label=":small[Open this run in its lab →]", query_params=query
        )


def _ask(prediction: Prediction, quantities: Quantities, key: str) -> None:
    """Buttons, since arrow keys in a radio group would answer at the first press."""
    guess = st.session_state.get(key)
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**Predict.** {quantities.fill(prediction.question)}")
        for index, option in enumerate(prediction.options):
            label = quantities.fill(option)
            if guess is not None and index in (guess, prediction.answer):
                label = f":green[✓ {label}]" if index == prediction.answer else f":red[✗ {label}]"
            if guess in (None, index) or index == prediction.answer:
                remember = st.session_state.setdefault
                st.button(
                    label, f"{key}:{index}", width="stretch", on_click=remember, args=(key, index)
                )


def _mark(step: Step, challenge: Challenge, quantities: Quantities, bench: Workbench) -> None:
    met = marks(challenge, quantities)
    lines = [f":green[✓] {words}" if done else f"○ {words}" for words, done in met.items()]
    with st.container(border=True):
        st.markdown("  \n".join(["**Challenge**", *lines]))
        if all(met.values()):
            st.success(f"**Solved.** {quantities.fill(step.closing).strip()}")
        else:
            st.button(
                "Show a solution", type="tertiary", on_click=bench.edit, args=(challenge.solution,)
            )
