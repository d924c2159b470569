"""The notes that hold a Plotly figure. They start folded, since Plotly is slow to draw."""

from collections.abc import Sequence
from copy import deepcopy
from importlib import import_module

import streamlit as st

from pltool._labs.common.lab import Note


def show_plotly_notes(notes: Sequence[Note]) -> None:
    for note in notes:
        if note.figure is not None:
            folder = st.expander(note.title, key=f"figure:{note.title}", on_change="rerun")
            if folder.open:
                folder.markdown(note.markdown)
                # Plotly would use a pandas that another visitor has only half imported.
                import_module("pandas")
                # It also edits the figure that it is given, and visitors share this one.
                folder.plotly_chart(deepcopy(note.figure), key=f"chart:{note.title}")
