"""Putting the player in a page."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from pltool._pages.elements import Figure
from pltool._render.document import PLAYER, player_styles
from pltool._render.wire import with_playback
from pltool._ui.previews import offer_previews

_LOADER = """
const player = %s;
export default (component) => void player.then(({ mount }) => mount(component));
"""


@cache
def _fingerprint() -> str:
    """Goes in the modules' address, since browsers keep them for long."""
    sources = b"".join(path.read_bytes() for path in sorted(PLAYER.rglob("*.js")))
    return hashlib.sha1(sources).hexdigest()[:10]


def module_import(name: str) -> str:
    """JavaScript that imports one of the player's modules, all of which a page loads once."""
    # The older component API is used only to serve the folder of modules as it is.
    served = declare_component(_fingerprint(), path=PLAYER)
    return f'import(new URL("component/{served.name}/{name}", document.baseURI))'


@st.cache_resource(show_spinner=False)
def _component() -> Callable[..., Any]:
    css = player_styles()
    loader = _LOADER % module_import("streamlit.js")
    return st.components.v2.component("pltool", js=loader, css=css, isolate_styles=False)


def show_player(figure: Figure) -> None:
    def deliver() -> None:
        edits = st.session_state[figure.key].get("edit")
        if figure.on_edit and isinstance(edits, dict):
            figure.on_edit(edits)

    previews = offer_previews(figure.preview) if figure.preview else ""
    data = with_playback(figure.scene, replace(figure.playback, previews=previews))
    _component()(key=figure.key, data=data, on_edit_change=deliver)
