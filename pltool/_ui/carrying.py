"""Taking a problem from one lab to another that poses the same kind."""

import streamlit as st

from pltool._labs import LABS
from pltool._labs.game.posing import ProblemExperiment
from pltool._ui.lab_state import LabState
from pltool._ui.navigation import page_file

_CARRIED = "problem", "domain", "start", "axes"


def carry_buttons(state: LabState) -> None:
    labs = [name for name, lab in LABS.items() if issubclass(lab, ProblemExperiment)]
    if state.lab not in labs:
        return
    row = st.container(horizontal=True, vertical_alignment="center", key="carry")
    row.caption("This problem in", width="content")
    for lab in labs:
        label = f"{LABS[lab].title} →"
        if lab != state.lab and row.button(
            label, f"carry:{lab}", type="tertiary", on_click=state.touch
        ):
            data = {"lab": lab} | {key: state.draft[key] for key in _CARRIED if key in state.draft}
            LabState.of(lab).open(data.copy, "The problem")
            st.switch_page(page_file(lab))
