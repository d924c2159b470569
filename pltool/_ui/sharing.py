"""Taking a run out of the app, and bringing an experiment file in."""

from urllib.parse import urljoin

import streamlit as st

from pltool._experiment.files import decode
from pltool._experiment.links import link_to
from pltool._labs.common.lab import Experiment
from pltool._pages.downloads import run_downloads
from pltool._pages.lab_state import LabState
from pltool._pages.sharing import link_options, open_file, python_for
from pltool._serving.downloads import written
from pltool._serving.showing import Shown
from pltool._ui.drawing import draw
from pltool._ui.figure_form import show_figure_form
from pltool._ui.scripts import script

_PICTURES = (
    "For a PDF, an SVG or a PNG of a panel, open the Figure tab. "
    "For a video, use the camera at the end of the timeline."
)


@st.dialog("Share this run", width="medium")
def share_dialog(state: LabState) -> None:
    script("dialog")(key="dialog-script")
    names = "Download", "Figure", "Link", "Python", "Open a file"
    files, figure, link, python, opening = st.tabs(names, key="share-tab", on_change="rerun")
    if state.experiment is not None and state.shown is not None:
        with files:
            draw([run_downloads(state, state.experiment, written)])
            st.caption(_PICTURES)
        if figure.open:  # Its preview takes a worker.
            with figure:
                show_figure_form(state.experiment, state.shown)
        with link:
            _link(state, state.experiment, state.shown)
        python.code(python_for(state), "python")
    upload = opening.file_uploader("An experiment file", type="toml", max_upload_size=1)
    if upload is not None:
        open_file(state, lambda: decode(upload.getvalue(), "It"))
        st.rerun()


def _link(state: LabState, experiment: Experiment, shown: Shown) -> None:
    draw(link_options(state, shown.contents))
    link = link_to(experiment, state.link)
    st.code(urljoin(st.context.url or "", link[1:]), None, wrap_lines=True)
