"""The result, the verdicts and the notes under the player."""

from collections.abc import Iterator, Sequence

from pltool._engine.theory.check import Check
from pltool._labs.common.prose import literal
from pltool._labs.common.verdicts import fold_title, headline, split_checks, verdict_table
from pltool._pages.elements import Columns, Element, Folder, Group, Text
from pltool._pages.lab_state import LabState
from pltool._pages.messages import report_of
from pltool._serving.showing import Shown

_BADGES = {
    "holds": ":green-badge[✓ holds]",
    "violated": ":red-badge[✗ violated]",
    "not applicable": ":gray-badge[not applicable]",
    "inconclusive": ":orange-badge[inconclusive]",
}


def findings(state: LabState, shown: Shown) -> Iterator[Element]:
    """All but the notes that hold a Plotly figure."""
    report = report_of(state, shown.report)
    if report.status == "completed":
        yield Text(f"### The result\n{literal(report.message)}")
    if report.checks:
        yield Group("verdicts", list(_verdicts(report.checks)), tight=True)
    notes = [Text(f"### {each.title}\n{each.markdown}") for each in shown.notes if not each.figure]
    for first in range(0, len(notes), 2):
        yield Columns([[note] for note in notes[first : first + 2]], look="wide")


def _verdicts(checks: Sequence[Check]) -> Iterator[Element]:
    broken, rest = split_checks(checks)
    line = f"**{headline(checks)}**"
    if broken:
        line = f":red[✗ {line}]"
    elif any(check.verdict == "holds" for check in rest):
        line = f":green[✓] {line}"
    yield Text(f"### Verdicts\n{line}")
    # It is there even when empty, so that the fold keeps its place and stays open.
    yield Group("violated", [_table(broken)] if broken else [])
    if rest:
        yield Folder("", fold_title(bool(broken)), lambda: [_table(rest)])


def _table(checks: Sequence[Check]) -> Text:
    return Text(verdict_table(checks, _BADGES.__getitem__))
