"""The buttons beside a lab's title: pin a run to compare with, share it, or present it."""

from dataclasses import replace

import streamlit as st

from pltool._experiment.display import Display
from pltool._experiment.paths import flatten, format_value
from pltool._experiment.schema import dump
from pltool._experiment.titles import title_of, value_title
from pltool._labs.common.prose import literal, table
from pltool._ui.lab_state import LabState
from pltool._ui.sharing import share_dialog
from pltool._ui.verdicts import report_of


def presentation_buttons(state: LabState) -> None:
    display = state.display

    def pin(wanted: bool) -> None:
        state.touch()
        state.pinned = state.experiment if state.shown and wanted else None

    def show(new: Display) -> None:
        state.touch()
        state.display = new

    st.button(
        "Unpin" if state.pinned else "Pin run",
        "pin",
        help="Keeps this run as a faint ghost, so that you can change a setting and compare.",
        type="tertiary",
        on_click=pin,
        args=(not state.pinned,),
    )
    if display != Display():
        st.button("All controls", type="tertiary", on_click=show, args=(Display(),))
        return
    if st.button("Share", type="tertiary", on_click=state.touch):
        share_dialog(state)
    st.button(
        "Present",
        help="Large type and no sidebar. A clicker steps through the run; 1 to 9 enlarge a panel.",
        type="tertiary",
        on_click=show,
        args=(replace(display, present=True),),
    )


def show_comparison(state: LabState) -> None:
    if state.shown is None or state.shown.pinned_report is None:
        return
    experiments = [dump(each) for each in (state.pinned, state.experiment)]
    runs = [
        {path: format_value(value_title(data, path, value)) for path, value in flatten(data)}
        for data in experiments
    ]
    rows = [
        [title_of(experiments[path in runs[1]], path), *(run.get(path, "") for run in runs)]
        for path in runs[0] | runs[1]
        if runs[0].get(path) != runs[1].get(path)
    ]
    reports = state.shown.pinned_report, state.shown.report
    rows.append(["Result", *(report_of(state, report).message for report in reports)])
    comparison = table(("", "Pinned", "Now"), ([*map(literal, row)] for row in rows))
    st.markdown(f"### Against the pinned run\n{comparison}", anchors=False)
