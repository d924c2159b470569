"""The live site's Share dialog."""

from collections.abc import Callable, Iterator
from html import escape
from typing import Any
from urllib.parse import quote

from pltool._experiment.files import checked
from pltool._experiment.links import link_to
from pltool._live.elements import Copyable, FilePicker
from pltool._live.state import LiveState
from pltool._pages.downloads import run_downloads
from pltool._pages.elements import Element, Folder, Text
from pltool._pages.heading import HEADINGS
from pltool._pages.sharing import link_options, open_file, python_for
from pltool._serving.showing import Shown

_FRAME = (
    '<iframe src="{}" title="{}" width="100%" height="640" style="border: 0" loading="lazy" '
    "allowfullscreen></iframe>"
)
_EMBEDDED_CONTROLS = (
    "An embedded figure has no sidebar. To give it sliders, choose **Hide the controls** below, "
    "and keep a few."
)
_PICTURES = "For a PNG, use a panel's own button. For a video, use the camera on the timeline."


def share_dialog(state: LiveState, root: str, close: Callable[[], None]) -> Iterator[Element]:
    """`root` is the site's own address."""
    if state.experiment and state.shown:
        experiment, options = state.experiment, list(link_options(state, state.shown.contents))
        link = root + link_to(experiment, state.link)[1:].replace("?", "/?", 1)
        # A browser never sends what follows the # to any server.
        code = f"code={quote(state.shown_code, safe='')}" if state.shown_code else ""
        yield Copyable("share:link", "Link", f"{link}#{code}".removesuffix("#"))
        embedded = f"{link}#embed&{code}".removesuffix("&")
        frame = _FRAME.format(escape(embedded), escape(HEADINGS[state.lab][0]))
        yield Copyable("share:embed", "Embed in a page or a slide", frame)
        yield Text(_EMBEDDED_CONTROLS, "caption")
        yield Folder("share:options", "What the link and the embedded figure show", lambda: options)
        yield run_downloads(state, experiment, _written_here)
        yield Text(_PICTURES, "caption")
        python = Copyable("share:python", "This run in Python", python_for(state))
        yield Folder("share:python:folder", "Python", lambda: [python])

    def take(text: str) -> None:
        open_file(state, lambda: checked(text, "It"))
        close()

    yield FilePicker("share:file", "Open an experiment file", take)


def _written_here(write: Callable[..., str], shown: Shown, *arguments: Any) -> str:
    return write(shown.outcome(), *arguments)
