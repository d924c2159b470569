"""The first page: what this is, one run playing, and the way to each lab."""

import streamlit as st

from pltool._experiment.presets import presets
from pltool._labs import LABS
from pltool._render.wire import Cue
from pltool._ui.computing import compute
from pltool._ui.navigation import begin_page, page_file
from pltool._ui.player import show_player

_LABS_A_ROW = 4


def home_page(*, title: str, introduction: str, preset: str) -> None:
    begin_page()
    bar = st.container(key="progress").empty()
    st.markdown(f"# {title}\n{introduction}", anchors=False)
    with st.container(key="hero"):
        show_player(compute(presets()[preset].experiment, bar).scene, "home:player", Cue())
    labs = list(LABS.items())
    for first in range(0, len(labs), _LABS_A_ROW):
        columns = st.columns(min(_LABS_A_ROW, len(labs)), border=True)
        for column, (name, lab) in zip(columns, labs[first : first + _LABS_A_ROW], strict=False):
            column.page_link(page_file(name), label=f"**{lab.title} →**")
            column.caption(lab.about)
