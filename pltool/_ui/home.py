"""The first page: a short essay with live figures, and then the way to each lab."""

import streamlit as st

from pltool._experiment.links import query_of
from pltool._labs import COURSE, LABS
from pltool._lessons import home
from pltool._lessons.proof import experiment_of
from pltool._serving.cache import SHARED
from pltool._serving.showing import Request
from pltool._ui.lesson_components import lesson_styles, show_html
from pltool._ui.navigation import begin_page, page_file
from pltool._ui.player import show_player
from pltool._ui.waiting import waiting

_SECTIONS: dict[int, home.Section] = {}
"""They are the same for every visitor."""


def home_page() -> None:
    begin_page()
    st.html(lesson_styles())
    bar = st.container(key="progress").empty()
    with st.container(key="essay"):
        show_html(home.heading(), "title")
        for index in range(len(home.essay().steps)):
            if index not in _SECTIONS:
                with waiting(bar) as progress:
                    _SECTIONS[index] = home.section(
                        index,
                        lambda experiment: SHARED.get(Request(experiment), progress).outcome(),
                    )
            _show_section(index, _SECTIONS[index])
        _show_ways_on()


def _show_section(index: int, section: home.Section) -> None:
    with st.container(key=f"essay-section-{index}"):
        words, figure = st.columns([1, 1.7], gap="large")
        with words:
            show_html(section.html, f"essay:{index}")
        with figure:
            show_player(section.scene, f"home:player:{index}", section.playback)


def _show_ways_on() -> None:
    last_run, _ = experiment_of(home.essay().steps[-1], {})
    with st.container(key="essay-onward"):
        show_html(
            "<h2>Where to go next</h2><p>The lessons teach all of this from the first gradient "
            "step, and ask you to predict as you go. In the labs every setting is yours, and you "
            "can type a problem of your own.</p>",
            "onward",
        )
        with st.container(horizontal=True, key="essay-buttons"):
            st.page_link(page_file("lessons"), label="**Begin the lessons →**")
            label, query = "**Change this game yourself →**", query_of(last_run)
            st.page_link(page_file("game"), label=label, query_params=query)
        columns = st.container(key="cards").columns(len(COURSE), border=True)
        for number, (column, part) in enumerate(zip(columns, COURSE, strict=True), start=1):
            column.markdown(f"### {number}. {part}", anchors=False)
            for name in COURSE[part]:
                column.page_link(page_file(name), label=f"**{LABS[name].title} →**")
                column.caption(LABS[name].about)
