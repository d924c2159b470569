"""A table of numbers that the user edits, with a lettered column for each option."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import Any

import streamlit as st

from pltool._engine.parameters import Control

Rows = list[list[float]]


def grid_widget(
    state_key: str, control: Control, rows: Rows, report: Callable[[Rows], None]
) -> None:
    width = len(rows[0]) if rows else 2
    names = ascii_uppercase[:width]
    # The editor remembers its edits as a patch, so new rows need a new editor.
    key = f"{state_key}:{hash(repr(rows))}"
    st.markdown(f":small[{control.title}]", help=control.help)
    st.data_editor(
        {name: [float(row[column]) for row in rows] for column, name in enumerate(names)},
        num_rows="dynamic",
        hide_index=True,
        column_config={name: st.column_config.NumberColumn(default=0, width=48) for name in names},
        key=key,
        on_change=lambda: report(_patched(rows, names, st.session_state[key])),
    )
    with st.container(horizontal=True):
        st.button("Add column", on_click=report, args=([[*row, 0.0] for row in rows],))
        st.button(
            "Drop last", on_click=report, args=([row[:-1] for row in rows],), disabled=width <= 2
        )


def _patched(rows: Rows, names: str, patch: dict[str, Any]) -> Rows:
    records = [
        dict(zip(names, row, strict=True)) | patch["edited_rows"].get(index, {})
        for index, row in enumerate(rows)
        if index not in patch["deleted_rows"]
    ]
    return [[each.get(name) or 0.0 for name in names] for each in records + patch["added_rows"]]
