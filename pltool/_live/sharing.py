"""The live site's Share dialog, and the files that it writes."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape
from typing import TYPE_CHECKING, cast
from urllib.parse import quote

from pltool._experiment.files import checked, to_toml
from pltool._experiment.links import link_to
from pltool._labs.common.lab import Experiment
from pltool._live.elements import Copyable, Download, FilePicker
from pltool._live.state import LiveState
from pltool._pages.elements import Element, Folder, Group, Text
from pltool._pages.heading import HEADINGS
from pltool._pages.sharing import DOWNLOADS, link_options, open_file, python_for
from pltool._serving.downloads import offline_page, trace

if TYPE_CHECKING:
    from pltool._labs.fairness.outcome import Trained

_FRAME = (
    '<iframe src="{}" title="{}" width="100%" height="640" style="border: 0" loading="lazy" '
    "allowfullscreen></iframe>"
)
_EMBEDDED_CONTROLS = (
    "An embedded figure has no sidebar. To give it sliders, choose **Hide the controls** below, "
    "and keep a few."
)


def share_dialog(state: LiveState, root: str, close: Callable[[], None]) -> Iterator[Element]:
    """`root` is the site's own address."""
    if state.experiment and state.shown and state.shown_for:
        experiment, options = state.experiment, list(link_options(state, state.shown.contents))
        link = root + link_to(experiment, state.link)[1:].replace("?", "/?", 1)
        # A browser never sends what follows the # to any server.
        code = f"code={quote(state.code, safe='')}" if state.code else ""
        yield Copyable("share:link", "Link", f"{link}#{code}".removesuffix("#"))
        embedded = f"{link}#embed&{code}".removesuffix("&")
        frame = _FRAME.format(escape(embedded), escape(HEADINGS[state.lab][0]))
        yield Copyable("share:embed", "Embed in a page or a slide", frame)
        yield Text(_EMBEDDED_CONTROLS, "caption")
        yield Folder("share:options", "What the link and the embedded figure show", lambda: options)
        yield from _downloads(state, experiment, state.shown_for.experiment)
        python = Copyable("share:python", "This run in Python", python_for(experiment))
        yield Folder("share:python:folder", "Python", lambda: [python])

    def take(text: str) -> None:
        open_file(state, lambda: checked(text, "It"))
        close()

    yield FilePicker("share:file", "Open an experiment file", take)


def _downloads(state: LiveState, settings: Experiment, ran: Experiment) -> Iterator[Element]:
    """The experiment that `ran` also holds the visitor's algorithm, which no file can."""
    shown = state.shown
    assert shown
    contents: dict[str, Callable[[], str]] = {
        "html": lambda: offline_page(shown.outcome(), ran),
        "csv": lambda: trace(shown.outcome()),
        "toml": partial(to_toml, settings),
    }
    for extension, (title, explanation) in DOWNLOADS.items():
        name = f"{state.lab}.{extension}"
        button = Download(name, f"{title} (.{extension})", name, contents[extension])
        yield Group("", [button, Text(explanation)], row=True)
    yield Text(
        "For a PNG, use a panel's own button. For a video, use the camera on the timeline.",
        "caption",
    )


def file_downloads(state: LiveState) -> Iterator[Element]:
    """Those that a lab has of its own."""
    if state.lab == "fairness" and (shown := state.shown):
        trained = cast("Callable[[], Trained]", shown.outcome)
        model = Download(
            "model", "Download the model", "model.json", lambda: trained().model.to_json()
        )
        report = Download(
            "report", "Download the report", "report.html", lambda: trained().report_html()
        )
        yield Group("", [model, report], row=True)
