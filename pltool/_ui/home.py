"""The first page: what this is, one run playing, and the way to each lab."""

import streamlit as st

from pltool._experiment.presets import presets
from pltool._labs import LABS
from pltool._render.wire import Playback
from pltool._serving.cache import SHARED
from pltool._serving.showing import Request
from pltool._ui.navigation import begin_page, page_file
from pltool._ui.player import show_player
from pltool._ui.waiting import waiting

_CARDS_A_ROW = 4
_LESSONS = "Lessons", "A course in short steps, with predictions and challenges."


def home_page(*, title: str, introduction: str, preset: str) -> None:
    begin_page()
    bar = st.container(key="progress").empty()
    st.markdown(f"# {title}\n{introduction}", anchors=False)
    with waiting(bar) as progress:
        shown = SHARED.get(Request(presets()[preset].experiment), progress)
    with st.container(key="hero"):
        show_player(shown.scene, "home:player", Playback())
    cards = [("lessons", *_LESSONS), *((name, lab.title, lab.about) for name, lab in LABS.items())]
    with st.container(key="cards"):
        for first in range(0, len(cards), _CARDS_A_ROW):
            columns = st.columns(_CARDS_A_ROW, border=True)
            for column, (name, label, about) in zip(columns, cards[first:], strict=False):
                column.page_link(page_file(name), label=f"**{label} →**")
                column.caption(about)
