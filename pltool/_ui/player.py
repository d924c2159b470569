"""Putting the player in a page."""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st
from streamlit.components.v1 import declare_component

from pltool._render.document import PLAYER, player_styles
from pltool._render.wire import Playback, with_playback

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


def show_player(
    scene: bytes,
    key: str,
    playback: Playback,
    on_edit: Callable[[dict[str, Any]], None] | None = None,
) -> None:
    def deliver() -> None:
        edits = st.session_state[key].get("edit")
        if on_edit and isinstance(edits, dict):
            on_edit(edits)

    _component()(key=key, data=with_playback(scene, playback), on_edit_change=deliver)
