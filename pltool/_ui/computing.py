"""The app's one cache, from an experiment to its outcome, which all visitors share."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._engine.progress import Progress
from pltool._experiment.schema import keys_of
from pltool._labs import outcome_of
from pltool._labs.lab import Experiment, Note, Outcome, Report
from pltool._render.wire import encode
from pltool._scene.staging import haunted, showing
from pltool._ui.turns import Turns

_MOST_OUTCOMES = 64
_MOST_SECONDS = 6.0
_SECONDS_BEFORE_BAR = 0.4
_SECONDS_BETWEEN_UPDATES = 0.05


@dataclass(frozen=True)
class Shown:
    """All that a page shows of a run."""

    outcome: Outcome
    notes: list[Note]
    scene: bytes
    panel_titles: dict[str, str]
    ghost_report: Report | None

    @property
    def report(self) -> Report:
        return self.outcome.report


class _Outcomes:
    """The most recent outcomes. Computing time stands in for size, which grows with it."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Experiment, tuple[Outcome, float]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, experiment: Experiment, progress: Progress) -> Outcome:
        with self._lock:
            if experiment in self._entries:
                self._entries.move_to_end(experiment)
                return self._entries[experiment][0]
        began = time.thread_time()
        outcome = outcome_of(experiment, progress)
        with self._lock:
            self._entries[experiment] = outcome, time.thread_time() - began
            self._make_room()
        return outcome

    def _make_room(self) -> None:
        """One large run goes before many small ones do. The newest always stays."""
        if len(self._entries) > _MOST_OUTCOMES:
            self._entries.popitem(last=False)
        older = {experiment: cost for experiment, (_, cost) in list(self._entries.items())[:-1]}
        while sum(older.values()) > _MOST_SECONDS:
            largest = max(older, key=older.__getitem__)
            del older[largest], self._entries[largest]


_OUTCOMES = _Outcomes()
_TURNS = Turns(seconds=0.3)


def cached_outcome(experiment: Experiment, progress: Progress) -> Outcome:
    keys = keys_of(type(experiment)).values()
    views = {key.name: key.default for key in keys if key.control and key.control.view}
    changed = any(getattr(experiment, name) != default for name, default in views.items())
    return _OUTCOMES.get(replace(experiment, **views) if changed else experiment, progress)


def compute(
    experiment: Experiment,
    bar: Any,
    panels: Sequence[str] | None = None,
    ghost: Experiment | None = None,
    obtain: Callable[[Experiment, Progress], Outcome] = cached_outcome,
) -> Shown:
    """`bar` is a placeholder for progress, and `ghost` a run to draw behind this one."""
    with turn(bar) as progress:
        outcome = obtain(experiment, progress)
        pinned = obtain(ghost, progress) if ghost else None
        return _shown(experiment, outcome, panels, ghost, pinned)


@contextmanager
def turn(bar: Any) -> Iterator[Progress]:
    """This visitor's turn to compute, with its progress shown in the placeholder `bar`."""
    try:
        with _TURNS.take(_reporter(bar.progress)) as progress:
            yield progress
    finally:
        bar.empty()


def _shown(
    experiment: Experiment,
    outcome: Outcome,
    panels: Sequence[str] | None,
    ghost: Experiment | None,
    pinned: Outcome | None,
) -> Shown:
    with np.errstate(all="ignore"):
        scene, notes = outcome.scene(experiment), outcome.notes()
        titles = {key: views[0].title for key, views in scene.panels.items()}
        if ghost and pinned:
            scene = haunted(scene, pinned.scene(ghost))
        scene = showing(scene, panels) if panels else scene
        return Shown(outcome, notes, encode(scene), titles, pinned.report if pinned else None)


def _reporter(show: Callable[[float], object]) -> Progress:
    """Each update is also Streamlit's chance to drop this run for the user's next change."""
    due = time.monotonic() + _SECONDS_BEFORE_BAR

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            show(min(share, 1.0))
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

    return report
