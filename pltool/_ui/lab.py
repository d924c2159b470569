"""The page that every lab shares: controls, the player, and the findings."""

import time
from collections.abc import Callable

import streamlit as st
import tomli_w

from pltool._engine.errors import PltoolError
from pltool._experiment.files import read_toml
from pltool._experiment.presets import presets_of
from pltool._labs.prose import literal
from pltool._ui.form import folder_of, show_form
from pltool._ui.navigation import begin_page
from pltool._ui.player import show_player
from pltool._ui.verdicts import alerts, show_findings
from pltool._ui.widgets import bound
from pltool._ui.workbench import Workbench

Addition = Callable[[Workbench], None]

# The browser draws what arrives together in one go, so typesetting would hold up the picture.
_HEAD_START_SECONDS = 0.1


def _nothing(bench: Workbench) -> None:
    pass


def lab_page(
    lab: str,
    *,
    title: str,
    look_for: str,
    controls: Addition = _nothing,
    findings: Addition = _nothing,
) -> None:
    """A lab may add its own `controls` to the sidebar, and its own `findings` under the player."""
    begin_page()
    bench = Workbench.of(lab)
    bench.follow_address()
    experiment, mistake = bench.check()
    with st.sidebar:
        _preset_menu(bench)
        controls(bench)
        latest = experiment or bench.experiment
        show_form(bench, latest.unused() if latest else {})
        _text_editor(bench)

    bar = st.container(key="progress").empty()
    sentence = literal(bench.preset.point) if bench.preset else look_for
    st.markdown(f"# {title}\n{sentence}", anchors=False)
    before = bench.shown
    if experiment is not None and not bench.awaits_choice:
        try:
            bench.run(experiment, bar)
        except PltoolError as error:
            mistake = str(error)

    # One container however many messages, so that the player keeps its place in the page.
    with st.container(key="messages"):
        if problem := bench.refusal or mistake:
            after = (
                "The picture is the last one that worked." if bench.shown else "Or choose a preset."
            )
            st.error(f"{literal(problem)} {after}")
        elif bench.shown and (sentences := alerts(bench.shown.report)):
            st.warning("  \n".join(sentences))
    if bench.shown:
        show_player(bench.shown.scene, f"{lab}:player", bench.edit, bench.take)
        if bench.shown is not before:
            time.sleep(_HEAD_START_SECONDS)
        findings(bench)
        show_findings(bench.shown)
        bench.publish_address()


def _preset_menu(bench: Workbench) -> None:
    by_title = {preset.title: preset for preset in presets_of(bench.lab)}
    titles: list[str] = list(by_title)
    st.selectbox(
        "Preset",
        titles,
        placeholder="Your own settings",
        help="Each preset makes one point. Start from one, then change anything.",
        **bound(
            f"{bench.lab}:preset",
            bench.preset and bench.preset.title,
            lambda title: bench.open_preset(by_title[title]) if title else None,
        ),
    )


def _text_editor(bench: Workbench) -> None:
    folder = folder_of(bench, "Exact values", f"{bench.lab}:text", "compact")
    if not folder.open:
        return
    key = f"{bench.lab}:toml"
    # Text that was refused stays in the box, to be corrected.
    text = (
        st.session_state[key]
        if bench.refusal and key in st.session_state
        else tomli_w.dumps(bench.draft)
    )
    folder.text_area(
        "The experiment as TOML",
        height=360,
        help="Edit any value, even past its slider's range, or paste an experiment file.",
        **bound(key, text, lambda new: bench.open(lambda: read_toml(new, "It"), "The text")),
    )
