"""What goes under the player: how the run ended, its notes, and a verdict on every claim."""

import streamlit as st

from pltool._labs.lab import Report
from pltool._labs.prose import literal, math, table
from pltool._ui.computing import Shown

_BADGES = {
    "holds": ":green-badge[✓ holds]",
    "violated": ":red-badge[✗ violated]",
    "not applicable": ":gray-badge[not applicable]",
    "inconclusive": ":orange-badge[inconclusive]",
}


def alerts(report: Report) -> list[str]:
    """What must be read before the picture is believed."""
    ending = (
        []
        if report.status == "completed"
        else [f"**{report.status.capitalize()}.** {literal(report.message)}"]
    )
    broken = ", ".join(check.name for check in report.checks if check.verdict == "violated")
    violations = (
        [f"**A bound is violated:** {broken}. The verdicts below say why."] if broken else []
    )
    return [*ending, *violations, *map(literal, report.warnings)]


def show_findings(shown: Shown) -> None:
    report = shown.report
    for note in shown.notes:
        if note.figure is not None:
            folder = st.expander(note.title, key=f"figure:{note.title}", on_change="rerun")
            if folder.open:
                folder.markdown(note.markdown)
                folder.plotly_chart(note.figure, key=f"chart:{note.title}")
    if report.status == "completed":
        st.markdown(f"### The result\n{literal(report.message)}", anchors=False)
    notes = [note for note in shown.notes if note.figure is None]
    for first in range(0, len(notes), 2):
        pair = notes[first : first + 2]
        for column, note in zip(st.columns(len(pair), gap="large"), pair, strict=True):
            column.markdown(f"### {note.title}\n{note.markdown}", anchors=False)
    if report.checks:
        rows = [
            (_BADGES[check.verdict], literal(check.claim), math(check.latex), literal(check.reason))
            for check in report.checks
        ]
        verdicts = table(("Verdict", "Claim", "Bound", "Reason"), rows)
        st.markdown(f"### Verdicts\n{verdicts}", anchors=False)
