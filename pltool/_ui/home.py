"""The first page, in the app."""

import streamlit as st

from pltool._lessons import home
from pltool._pages.home import essay
from pltool._serving.cache import SHARED
from pltool._serving.showing import Request
from pltool._ui.drawing import draw
from pltool._ui.lesson_components import lesson_styles
from pltool._ui.navigation import begin_page
from pltool._ui.waiting import waiting

_SECTIONS: dict[int, home.Section] = {}
"""They are the same for every visitor."""


def home_page() -> None:
    def section_at(index: int) -> home.Section:
        if index not in _SECTIONS:
            with waiting(bar) as progress:
                _SECTIONS[index] = home.section(
                    index, lambda experiment: SHARED.get(Request(experiment), progress).outcome()
                )
        return _SECTIONS[index]

    begin_page()
    st.html(lesson_styles())
    bar = st.container(key="progress").empty()
    with st.container(key="essay"):
        draw(essay(section_at))
