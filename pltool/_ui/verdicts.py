"""The words round the player: errors above it, and notes and verdicts below."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial
from importlib import import_module

import streamlit as st

from pltool._engine.theory.check import Check
from pltool._experiment.schema import dump
from pltool._experiment.titles import with_titles
from pltool._labs.common.lab import Report
from pltool._labs.common.prose import literal
from pltool._labs.common.verdicts import fold_title, headline, split_checks, verdict_table
from pltool._serving.showing import Shown
from pltool._ui.lab_state import LabState

_BADGES = {
    "holds": ":green-badge[✓ holds]",
    "violated": ":red-badge[✗ violated]",
    "not applicable": ":gray-badge[not applicable]",
    "inconclusive": ":orange-badge[inconclusive]",
}
_STALE = "**The picture and the answers are out of date:** they are of the last run that worked."


def show_messages(state: LabState, mistake: str, with_alerts: bool = True) -> None:
    # One container however many messages, so that the player keeps its place in the page.
    with st.container(key="messages"):
        if problem := state.refusal or mistake:
            after = _STALE if state.shown else "Or choose a preset."
            st.container(key="mistake").error(f"{literal(problem)}  \n{after}")
            return
        if state.notice:
            st.info(literal(state.notice))
        if (
            with_alerts
            and state.shown
            and (sentences := _alerts(report_of(state, state.shown.report)))
        ):
            st.warning("  \n".join(sentences))


def report_of(state: LabState, report: Report) -> Report:
    """With its advice naming controls in place of keys."""
    reworded = partial(with_titles, data=dump(state.experiment))
    return replace(
        report,
        message=reworded(report.message),
        warnings=[reworded(warning) for warning in report.warnings],
        checks=[replace(check, reason=reworded(check.reason)) for check in report.checks],
    )


def _alerts(report: Report) -> list[str]:
    """What must be read before the picture is believed."""
    ending = (
        []
        if report.status == "completed"
        else [f"**{report.status.capitalize()}.** {literal(report.message)}"]
    )
    broken = [check.name for check in report.checks if check.verdict == "violated"]
    subject = "A bound is" if len(broken) == 1 else f"{len(broken)} bounds are"
    violation = f"**{subject} violated:** {', '.join(broken)}. The verdicts below say why."
    violations = [violation] if broken else []
    return [*ending, *violations, *map(literal, report.warnings)]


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
