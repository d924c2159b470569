"""The files that a run can be downloaded as."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, cast

from pltool._experiment.files import to_toml
from pltool._labs.common.lab import Experiment
from pltool._pages.elements import Download, Group, Text
from pltool._pages.lab_state import LabState
from pltool._serving.downloads import offline_page, trace
from pltool._serving.showing import Shown

if TYPE_CHECKING:
    from pltool._labs.fairness.outcome import FairnessOutcome

_EXPLANATIONS = {
    "html": "One file with the full player. It needs no server.",
    "csv": "A row a round, in full precision.",
    "toml": "Every setting. pltool opens it again.",
}
_WITHOUT_CODE = "The settings alone. The link and the Python have your algorithm too."


def run_downloads(state: LabState, experiment: Experiment, written: Callable[..., str]) -> Group:
    """`written` writes the slow ones, and is called as that of `pltool._serving.downloads` is."""
    shown, request = state.shown, state.shown_for
    assert request
    files = (
        # The request also holds any algorithm of the visitor's, which no experiment file can.
        ("html", "Offline page", partial(written, offline_page, shown, request.experiment)),
        ("csv", "Trace", partial(written, trace, shown)),
        ("toml", "Experiment", partial(to_toml, experiment)),
    )
    explanations = _EXPLANATIONS | ({"toml": _WITHOUT_CODE} if state.shown_code else {})
    rows = []
    for extension, title, write in files:
        button = Download(f"{state.lab}.{extension}", f"{title} (.{extension})", write)
        rows.append(Group("", [button, Text(explanations[extension])], row=True))
    return Group("downloads", rows)


def model_downloads(shown: Shown) -> list[Download]:
    """The fairness lab's own."""
    trained = cast("Callable[[], FairnessOutcome]", shown.outcome)
    return [
        Download("model.json", "Download the model", lambda: trained().model.to_json()),
        Download("report.html", "Download the report", lambda: trained().report_html()),
    ]
