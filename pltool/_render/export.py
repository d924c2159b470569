"""One run as an offline page."""

from collections.abc import Sequence
from html import escape
from importlib.util import find_spec

import numpy as np

from pltool._engine.theory.check import Check
from pltool._labs.common.lab import Experiment, Outcome
from pltool._labs.common.prose import literal, with_terms
from pltool._labs.common.verdicts import fold_title, headline, split_checks, verdict_table
from pltool._render.document import document, figure_html, player_html
from pltool._render.markup import to_html
from pltool._render.wire import Playback, encode

_FIXED = (
    "This page holds one finished run. You can play, scrub, zoom and read it; "
    "changing a setting needs pltool."
)
_FROM_PYTHON = "Its Python objects are only named here, so it runs again only from their script."


def run_page(experiment: Experiment, outcome: Outcome, toml: str, from_python: bool = False) -> str:
    report = outcome.report
    with np.errstate(all="ignore"):
        scene, notes = encode(outcome.scene(experiment)), outcome.notes()
    sentences = " ".join(map(literal, [report.message, *report.warnings]))
    parts = [
        to_html(f"# {experiment.title}"),
        with_terms(to_html(sentences), experiment.lab),
        player_html(scene, Playback()),
    ]
    if report.checks:
        parts.append(_verdicts(report.checks))
    for note in notes:
        if note.figure and not find_spec("plotly"):  # as in a browser
            continue
        parts.append(to_html(f"## {note.title}\n{note.markdown}"))
        parts.append(figure_html(note.figure) if note.figure else "")
    about = f"{_FIXED} {_FROM_PYTHON}" if from_python else _FIXED
    parts.append(to_html(f"## The experiment\n{about}") + f"<pre>{escape(toml)}</pre>")
    return document(f"{experiment.title} · pltool", "\n".join(parts))


def _verdicts(checks: Sequence[Check]) -> str:
    broken, rest = split_checks(checks)
    html = to_html(f"## Verdicts\n**{headline(checks)}**")
    if broken:
        html += f'<div class="violated">{to_html(verdict_table(broken, "**{}**".format))}</div>'
    if rest:
        rows = to_html(verdict_table(rest, "**{}**".format))
        html += f"<details><summary>{fold_title(bool(broken))}</summary>{rows}</details>"
    return f'<section class="verdicts">{html}</section>'
