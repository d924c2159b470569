"""What a page does while a worker computes for it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from pltool._engine.progress import Progress

_SECONDS_BEFORE_BAR = 0.4
_SECONDS_BETWEEN_UPDATES = 0.1


@contextmanager
def waiting(bar: Any) -> Iterator[Progress]:
    """A listener that shows its progress in the placeholder `bar`."""
    due = time.monotonic() + _SECONDS_BEFORE_BAR

    def report(share: float) -> None:
        nonlocal due
        # A look at the session is Streamlit's chance to drop this run for the user's next change.
        st.session_state.get("anything")
        if time.monotonic() >= due:
            bar.progress(min(share, 1.0))
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    try:
        yield report
    finally:
        bar.empty()
