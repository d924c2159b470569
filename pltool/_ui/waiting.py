"""What a page does while a worker computes for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pltool._engine.core.progress import Progress

_SECONDS_BEFORE_BAR = 0.4
# An update makes the browser start again on the widgets that it is still loading. The pauses
# grow, so that a slow browser too gets to draw the controls that can interrupt the run.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.5, 2.0


@contextmanager
def waiting(bar: Any) -> Iterator[Progress]:
    """A listener that shows its progress in the placeholder `bar`."""
    began = time.monotonic()
    due = began + _SECONDS_BEFORE_BAR

    def report(share: float) -> None:
        nonlocal due
        # A look at the session is Streamlit's chance to drop this run for the user's next change.
        st.session_state.get("anything")
        if (now := time.monotonic()) >= due:
            bar.progress(min(share, 1.0))
            due = now + min(_SHORTEST_PAUSE + (now - began) / 4, _LONGEST_PAUSE)

    try:
        yield report
    finally:
        bar.empty()
