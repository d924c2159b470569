"""The app's small components, each of them one JavaScript module in this folder."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st


@st.cache_resource(show_spinner=False)
def script(name: str) -> Callable[..., Any]:
    source = (Path(__file__).parent / f"{name}.js").read_text(encoding="utf-8")
    return st.components.v2.component(name, js=source, isolate_styles=False)
