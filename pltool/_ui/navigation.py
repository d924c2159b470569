"""The pages, and what every page has round it."""

from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser

from pltool._labs import COURSE, LABS
from pltool._paths import ASSETS, SITE
from pltool._serving.tuning import tune_server
from pltool._ui.previews import await_preview

_NAVIGATED = "navigated"


def page_file(name: str) -> Path:
    return SITE / "pages" / f"{name}.py"


@cache
def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


def navigate() -> Any:
    """Declare the pages, and return the one that was asked for."""
    tune_server()
    await_preview()
    MultiPartParser.spool_max_size = 0  # or an upload above 1 MB would pass through a file on disk
    st.session_state[_NAVIGATED] = True
    st.set_page_config(page_icon=_asset("icon.svg"), layout="wide")
    home = st.Page(page_file("home"), title="pltool", default=True)
    pages = {"": [home, st.Page(page_file("lessons"), title="Lessons")]}
    for part, names in COURSE.items():
        pages[part] = [st.Page(page_file(name), title=LABS[name].title) for name in names]
    return st.navigation(pages, position="top", expanded=True)


def begin_page() -> None:
    """Every page's first call."""
    if not st.session_state.get(_NAVIGATED):
        # When a deep link is a server's first request, Streamlit runs the page without app.py.
        navigate()
        st.rerun()
    st.logo(_asset("icon.svg"), size="large")
    st.html(f"<style>{_asset('app.css')}</style>")
