"""The page that every lab shares: controls, the player, and the findings."""

import time
from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from pltool._labs.common.prose import with_terms
from pltool._pages.duality import PRICES_FOLLOW, DualityState, prices
from pltool._pages.elements import Columns
from pltool._pages.findings import findings
from pltool._pages.form import chosen_controls
from pltool._pages.heading import heading, heading_buttons
from pltool._pages.lab_state import LabState
from pltool._pages.messages import comparison, messages
from pltool._pages.sidebar import sidebar
from pltool._ui.drawing import draw
from pltool._ui.navigation import begin_page, page_file
from pltool._ui.plotly_notes import show_plotly_notes
from pltool._ui.sharing import share_dialog
from pltool._ui.sweeping import show_sweep
from pltool._ui.waiting import waiting

State = TypeVar("State", bound=LabState)

# The browser draws what arrives together in one go, so typesetting would hold up the picture.
_HEAD_START_SECONDS = 0.3
_ENTERED, _SHARING = "entered", "sharing"


def state_of(lab: str, cls: type[State]) -> State:
    key = f"lab_state:{lab}"
    if key not in st.session_state:
        st.session_state[key] = cls.opening(lab)
    return st.session_state[key]


def _enter(lab: str) -> LabState:
    st.session_state[_ENTERED] = lab
    return state_of(lab, DualityState if lab == "duality" else LabState)


def _nothing() -> None:
    pass


def lab_page(
    lab: str,
    slot: str = "",
    controls: Callable[[], None] = _nothing,
    downloads: Callable[[], None] = _nothing,
) -> None:
    """A lab may add `controls` under that of the path `slot`, and `downloads` under the player."""
    begin_page()
    if entered := st.session_state.pop(_ENTERED, None):
        st.switch_page(page_file(entered))
    is_duality = lab == "duality"
    state = state_of(lab, DualityState if is_duality else LabState)
    state.follow_address(st.query_params.items())
    experiment, mistake = state.check()
    display, slots = state.display, {}
    if display.controls is None and not display.present:
        with st.sidebar.container(key="settings"):
            slots = draw(sidebar(state, experiment, _enter, PRICES_FOLLOW if is_duality else slot))
    if slot in slots:
        with slots[slot]:
            controls()

    bar = st.container(key="progress").empty()
    _show_heading(state)
    before = state.shown
    if experiment is not None and not state.awaits_choice:
        with waiting(bar) as progress:
            mistake = state.run(experiment, progress)
    draw([messages(state, mistake)])
    if state.shown:
        draw([state.figure()])
        if state.shown is not before:
            time.sleep(_HEAD_START_SECONDS)
        if PRICES_FOLLOW in slots:
            with slots[PRICES_FOLLOW]:
                draw(prices(state))
        with st.container(key="answers", gap="xsmall"):
            draw(comparison(state))
            downloads()
            show_plotly_notes(state.shown.notes)
            draw(findings(state, state.shown))
    if query := state.new_address():
        st.query_params.from_dict(query)
    if state.shown:
        show_sweep(state)


def _show_heading(state: LabState) -> None:
    def share() -> None:
        state.touch()
        st.session_state[_SHARING] = True

    (title, sentence), display = heading(state), state.display
    with st.container(key="presenting" if display.present else "heading"):
        with st.container(horizontal=True):
            words = f"# {title}\n{with_terms(sentence, state.lab)}"
            st.markdown(words, unsafe_allow_html=True, anchors=False, width="stretch")
            draw(heading_buttons(state, share))
            if st.session_state.pop(_SHARING, False):
                share_dialog(state)
        if display.controls:
            draw([Columns(chosen_controls(state, display.controls), look="apart")])
