"""Taking a run out of the app, and bringing an experiment file in."""

from urllib.parse import urljoin

import streamlit as st

from pltool._experiment.display import Display
from pltool._experiment.files import decode, read_toml, to_toml
from pltool._experiment.links import link_to
from pltool._experiment.schema import dump
from pltool._labs.common.lab import MAX_ROUNDS, Experiment
from pltool._scene.algorithm import ALGORITHM
from pltool._serving.downloads import offline_page, trace, written
from pltool._serving.showing import Shown
from pltool._ui.figures import show_figure_form
from pltool._ui.form import control_titles
from pltool._ui.lab_state import LabState
from pltool._ui.scripts import script


@st.dialog("Share this run", width="medium")
def share_dialog(state: LabState) -> None:
    script("dialog")(key="dialog-script")
    names = "Download", "Figure", "Link", "Python", "Open a file"
    files, figure, link, python, opening = st.tabs(names, key="share-tab", on_change="rerun")
    if state.experiment is not None and state.shown is not None:
        with files:
            _downloads(state.experiment, state.shown)
        if figure.open:  # Its preview takes a worker.
            with figure:
                show_figure_form(state.experiment, state.shown)
        with link:
            _link(state, state.experiment, state.shown)
        python.code(python_for(state.experiment), "python")
    upload = opening.file_uploader("An experiment file", type="toml", max_upload_size=1)
    if upload is not None:
        content = upload.getvalue()
        state.open(lambda: read_toml(decode(content, "It"), "It"), "The file", as_keys=True)
        st.rerun()


def python_for(experiment: Experiment) -> str:
    settings = "".join(f"    {name!r}: {value!r},\n" for name, value in dump(experiment).items())
    return (
        f"import pltool\n\nexperiment = {{\n{settings}}}\n\nresult = pltool.run(experiment)\n"
        'print(result.summary["message"])\nprint(result.trace)\n'
    )


def _downloads(experiment: Experiment, shown: Shown) -> None:
    lab = experiment.lab
    offers = [
        (
            "Offline page",
            "html",
            lambda: written(offline_page, shown, experiment),
            "One file with the full player. It needs no server.",
        ),
        (
            "Trace",
            "csv",
            lambda: written(trace, shown, experiment),
            "A row a round, in full precision.",
        ),
        (
            "Experiment",
            "toml",
            lambda: to_toml(experiment),
            "Every setting. This app opens it again.",
        ),
    ]
    for title, extension, content, explanation in offers:
        row = st.container(horizontal=True, vertical_alignment="center")
        row.download_button(
            f"{title} (.{extension})", content, f"{lab}.{extension}", on_click="ignore", width=190
        )
        row.markdown(explanation)
    st.caption(
        "For a PDF, an SVG or a PNG of a panel, open the Figure tab. "
        "For a video, use the camera at the end of the timeline."
    )


def _link(state: LabState, experiment: Experiment, shown: Shown) -> None:
    titles = control_titles(state)
    present = st.toggle("For the projector", help="Large type, and no sidebar.")
    pause = st.number_input(
        "Pause at round", 0, MAX_ROUNDS, None, placeholder="none: play from the start"
    )
    algorithm = {ALGORITHM: "The algorithm"} if shown.contents.has_algorithm else {}
    offered = shown.contents.titles | algorithm
    panels = st.multiselect("Panels", offered, format_func=offered.__getitem__, placeholder="all")
    controls = None
    if st.toggle("Hide the controls", help="Students see only the ones that you keep."):
        controls = st.multiselect(
            "But keep these",
            titles,
            format_func=titles.__getitem__,
            placeholder="none",
            max_selections=6,
        )
    display = Display(
        present=present,
        round=pause,
        panels=tuple(panels) or None,
        controls=None if controls is None else tuple(controls),
    )
    st.code(urljoin(st.context.url or "", link_to(experiment, display)[1:]), None, wrap_lines=True)
