"""The words round the player: what must be read first, and the comparison with a pinned run."""

from dataclasses import replace
from functools import partial
from typing import Any

from pltool._engine.core.user_code import PLACEHOLDER
from pltool._experiment.paths import flatten, format_value
from pltool._experiment.schema import Table, dump
from pltool._experiment.titles import title_of, value_title, with_titles
from pltool._labs.common.lab import Report
from pltool._labs.common.prose import literal, table
from pltool._pages.elements import Element, Group, Text
from pltool._pages.lab_state import LabState

_STALE = "**The picture and the answers are out of date:** they are of the last run that worked."


def messages(state: LabState, mistake: str) -> Group:
    """One group however many there are, so that the player keeps its place in the page."""
    if problem := state.refusal or mistake:
        after = _STALE if state.shown else "Or choose a preset."
        error = Text(f"{literal(problem)}  \n{after}", "error")
        return Group("messages", [Group("mistake", [error])])
    texts: list[Element] = [Text(literal(state.notice), "info")] if state.notice else []
    if state.shown and (sentences := _alerts(report_of(state, state.shown.report))):
        texts.append(Text("  \n".join(sentences), "warning"))
    return Group("messages", texts)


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


def comparison(state: LabState) -> list[Element]:
    if state.shown is None or state.shown.pinned_report is None or state.shown_for is None:
        return []
    request = state.shown_for
    experiments = [dump(each) for each in (request.pinned, request.experiment)]
    runs = [
        {
            path.removesuffix(".kind"): _shown(data, path, value)
            for path, value in flatten(data)
            if value != []
        }
        for data in experiments
    ]
    rows = [
        [title_of(experiments[path in runs[1]], path), *(run.get(path, "") for run in runs)]
        for path in runs[0] | runs[1]
        if runs[0].get(path) != runs[1].get(path)
    ]
    reports = state.shown.pinned_report, state.shown.report
    rows.append(["Result", *(report_of(state, report).message for report in reports)])
    name = request.pinned_name
    written = table(("", name.capitalize(), "Now"), ([*map(literal, row)] for row in rows))
    return [Text(f"### Against the {name} run\n{written}")]


def _shown(data: Table, path: str, value: Any) -> str:
    if isinstance(value, str) and value.startswith(PLACEHOLDER):
        return f"{value.removeprefix(PLACEHOLDER)} (your code)"
    return format_value(value_title(data, path, value))
