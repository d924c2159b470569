"""The page that every lab shares: controls, the player, and the findings."""

import time
from collections.abc import Callable, Mapping

import streamlit as st
import tomli_w

from pltool._experiment.files import read_toml
from pltool._experiment.presets import presets_of
from pltool._labs.common.prose import literal, with_terms
from pltool._ui.carrying import carry_buttons
from pltool._ui.form import folder_of, show_controls, show_form
from pltool._ui.lab_state import LabState
from pltool._ui.navigation import begin_page
from pltool._ui.player import show_player
from pltool._ui.presenting import presentation_buttons, show_comparison
from pltool._ui.sweeping import show_sweep
from pltool._ui.verdicts import show_findings, show_messages
from pltool._ui.widgets import bound

Addition = Callable[[LabState], None]

# The browser draws what arrives together in one go, so typesetting would hold up the picture.
_HEAD_START_SECONDS = 0.3


def _nothing(state: LabState) -> None:
    pass


def lab_page(
    lab: str,
    *,
    title: str,
    look_for: str,
    controls: Mapping[str, Callable[[], None]] | None = None,
    findings: Addition = _nothing,
) -> None:
    """A lab may add `controls` under the sidebar's, by path, and `findings` under the player."""
    begin_page()
    state = LabState.of(lab)
    state.follow_address()
    experiment, mistake = state.check()
    display = state.display
    if display.controls is None and not display.present:
        with st.sidebar.container(key="settings"):
            _preset_menu(state)
            carry_buttons(state)
            show_form(state, experiment or state.experiment, controls)
            _text_editor(state)

    bar = st.container(key="progress").empty()
    sentence = with_terms(literal(state.preset.point) if state.preset else look_for, lab)
    with st.container(key="presenting" if display.present else "heading"):
        heading = st.container(horizontal=True)
        heading.markdown(
            f"# {title}\n{sentence}", unsafe_allow_html=True, anchors=False, width="stretch"
        )
        with heading:
            presentation_buttons(state)
        if display.controls:
            show_controls(state, display.controls, st.columns(len(display.controls), gap="medium"))
    before = state.shown
    if experiment is not None and not state.awaits_choice:
        mistake = state.run(experiment, bar)
    show_messages(state, mistake)
    if state.shown:
        show_player(state.shown.scene, f"{lab}:player", state.playback, state.edit)
        if state.shown is not before:
            time.sleep(_HEAD_START_SECONDS)
        with st.container(key="answers", gap="xsmall"):
            show_comparison(state)
            findings(state)
            show_findings(state, state.shown)
        state.publish_address()
        show_sweep(state)


def _preset_menu(state: LabState) -> None:
    by_title = {preset.title: preset for preset in presets_of(state.lab)}
    titles: list[str] = list(by_title)
    st.selectbox(
        "Preset",
        titles,
        placeholder="Your own settings",
        help="Each preset makes one point. Start from one, then change anything.",
        **bound(
            f"{state.lab}:preset",
            state.preset and state.preset.title,
            lambda title: state.open_preset(by_title[title]) if title else None,
        ),
    )


def _text_editor(state: LabState) -> None:
    folder = folder_of(state, "Exact values", f"{state.lab}:text", "compact")
    if not folder.open:
        return
    key = f"{state.lab}:toml"
    # Text that was refused stays in the box, to be corrected.
    text = (
        st.session_state[key]
        if state.refusal and key in st.session_state
        else tomli_w.dumps(state.draft)
    )

    def take(new: str) -> None:
        state.open(lambda: read_toml(new, "It"), "The text", as_keys=True)

    folder.text_area(
        "The experiment as TOML",
        height=360,
        help="Edit any value, even past its slider's range, or paste an experiment file.",
        **bound(key, text, take),
    )
