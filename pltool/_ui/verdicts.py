"""The notes and verdicts under the player."""

from collections.abc import Sequence
from copy import deepcopy
from importlib import import_module

import streamlit as st

from pltool._engine.theory.check import Check
from pltool._labs.common.prose import literal
from pltool._labs.common.verdicts import fold_title, headline, split_checks, verdict_table
from pltool._pages.lab_state import LabState
from pltool._pages.messages import report_of
from pltool._serving.showing import Shown

_BADGES = {
    "holds": ":green-badge[✓ holds]",
    "violated": ":red-badge[✗ violated]",
    "not applicable": ":gray-badge[not applicable]",
    "inconclusive": ":orange-badge[inconclusive]",
}


def show_findings(state: LabState, shown: Shown) -> None:
    report = report_of(state, shown.report)
    for note in shown.notes:
        if note.figure is not None:
            folder = st.expander(note.title, key=f"figure:{note.title}", on_change="rerun")
            if folder.open:
                folder.markdown(note.markdown)
                # Plotly would use a pandas that another visitor has only half imported.
                import_module("pandas")
                # It also edits the figure that it is given, and visitors share this one.
                folder.plotly_chart(deepcopy(note.figure), key=f"chart:{note.title}")
    if report.status == "completed":
        st.markdown(f"### The result\n{literal(report.message)}", anchors=False)
    if report.checks:
        _show_verdicts(report.checks)
    notes = [note for note in shown.notes if note.figure is None]
    for first in range(0, len(notes), 2):
        pair = notes[first : first + 2]
        for column, note in zip(st.columns(len(pair), gap="large"), pair, strict=True):
            column.markdown(f"### {note.title}\n{note.markdown}", anchors=False)


def _show_verdicts(checks: Sequence[Check]) -> None:
    broken, rest = split_checks(checks)
    line = f"**{headline(checks)}**"
    if broken:
        line = f":red[✗ {line}]"
    elif any(check.verdict == "holds" for check in rest):
        line = f":green[✓] {line}"
    with st.container(key="verdicts", gap="xsmall"):
        st.markdown(f"### Verdicts\n{line}", anchors=False)
        # It is there even when empty, so that the fold keeps its place and stays open.
        with st.container(key="violated"):
            if broken:
                st.markdown(verdict_table(broken, _BADGES.__getitem__))
        if rest:
            with st.expander(fold_title(bool(broken)), type="compact"):
                st.markdown(verdict_table(rest, _BADGES.__getitem__))
