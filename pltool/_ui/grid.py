"""A table of numbers that the user edits, with a lettered column for each option."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pltool._engine.core.parameters import Control
from pltool._engine.experts.markets import MAX_ROWS, MAX_STOCKS
from pltool._ui.scripts import script

Rows = list[list[Any]]


def grid_widget(
    state_key: str, control: Control, rows: Rows, report: Callable[[Rows], None]
) -> None:
    """Cells are reported as text: validation makes numbers of them, or names one that is not."""

    def latest() -> dict[str, Any]:
        return st.session_state.get(state_key, {}).get("edit") or {"revision": 0}

    st.markdown(f":small[{control.title}]", help=control.help)
    data = {
        "title": control.title,
        "rows": rows,
        "revision": latest()["revision"],
        "mostRows": MAX_ROWS,
        "mostColumns": MAX_STOCKS,
    }
    script("grid")(
        key=state_key, data=data, on_edit_change=lambda: report(latest().get("rows", rows))
    )
