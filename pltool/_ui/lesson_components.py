"""Putting a lesson's typeset words, its pictures and its styles in a page."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import runtime

from pltool._lessons.pictures import PICTURE_TYPES, located_by
from pltool._paths import ASSETS
from pltool._render.document import PLAYER
from pltool._ui.player import module_import


@st.cache_resource(show_spinner=False)
def component(name: str) -> Callable[..., Any]:
    source = (PLAYER / "lesson" / f"{name}.js").read_text("utf-8")
    source += f"{module_import('lesson/guard.js')};\n"  # A step may have no player to bring it.
    return st.components.v2.component(f"lesson_{name}", js=source, isolate_styles=False)


@cache
def lesson_styles() -> str:
    sheets = PLAYER / "prose.css", ASSETS / "lessons.css", ASSETS / "home.css"
    return f"<style>{''.join(sheet.read_text('utf-8') for sheet in sheets)}</style>"


def show_html(html: str, part: str, on_choice: Callable[[str], None] | None = None) -> None:
    """`on_choice` gets the value of a button in it. `st.html` would drop the mathematics."""
    key = f"lesson:words:{part}"

    def deliver() -> None:
        choice = st.session_state[key].get("choice")
        if on_choice and isinstance(choice, str):
            on_choice(choice)

    component("prose")(key=key, data=html, on_choice_change=deliver)


@located_by
def served(picture: Path) -> str:
    """An address of its own, so that it is not sent again with every move of a slider."""
    kind = PICTURE_TYPES[picture.suffix.lower()]
    address = runtime.get_instance().media_file_mgr.add(picture.read_bytes(), kind, str(picture))
    return address.removeprefix("/")  # the app may be under a base path
