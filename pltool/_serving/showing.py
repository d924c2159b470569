"""What a page asks to be shown, and the task that makes it."""

import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from pltool._data.dataset import DataSource
from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import Progress
from pltool._experiment.schema import keys_of
from pltool._labs.common.lab import Experiment, Note, Outcome, Report
from pltool._render.figure.request import span_of
from pltool._render.wire import encode
from pltool._scene import Scene
from pltool._scene.algorithm import ALGORITHM
from pltool._scene.variants import with_available_panels, with_pinned_run

if TYPE_CHECKING:
    from pltool._labs.fairness.experiment import Fairness


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    panels: tuple[str, ...] | None = None
    pinned: Experiment | None = None
    """A run to draw behind this one."""
    adjust_scene: Callable[[Scene], Scene] | None = None
    """A last change to the scene. Like the rest, it is compared and pickled."""
    pinned_name: str = "pinned"

    @cached_property
    def outcome_settings(self) -> list[Any]:
        """The settings that the outcome depends on."""
        return [
            getattr(self.experiment, key.name)
            for key in keys_of(type(self.experiment)).values()
            if not (key.control and key.control.view)
        ]


@dataclass(frozen=True)
class Contents:
    """Of the whole scene, shown or not."""

    titles: dict[str, str]
    view_names: dict[str, list[str]]
    unit: str
    span: tuple[float, float]
    """The clock's first and last readings."""
    rests_at: float | None
    has_algorithm: bool


@dataclass(frozen=True)
class Preview:
    """A run's picture above the timeline, which is all that is drawn during a drag."""

    scene: bytes
    packed_outcome: bytes
    """Few pages need the outcome itself, and bytes can be counted."""
    seconds: float
    """What the outcome took to compute."""

    def outcome(self) -> Outcome:
        return pickle.loads(self.packed_outcome)

    @property
    def size(self) -> int:
        return len(self.scene) + len(self.packed_outcome)


@dataclass(frozen=True)
class Shown(Preview):
    """All that a page shows of a run."""

    report: Report
    notes: list[Note]
    contents: Contents
    pinned_report: Report | None


# Overflow and undefined values are results here: the loops notice them and say so.
@np.errstate(all="ignore")
def prepare(
    request: Request, source: Preview | DataSource | None, pinned: Shown | None, progress: Progress
) -> Shown:
    """`source` is another view of the same run, or else the visitor's own table, if either."""
    outcome, seconds = _outcome(request.experiment, source, progress)
    report, earlier = outcome.report, pinned.outcome() if pinned else None
    scene, notes = outcome.scene(request.experiment), outcome.notes()
    contents = Contents(
        {key: views[0].title for key, views in scene.panels.items()},
        scene.view_names,
        scene.unit,
        span_of(scene),
        scene.rests_at,
        scene.algorithm is not None,
    )
    picture = encode(_adjusted(scene, request, earlier))
    pinned_report = earlier.report if earlier else None
    return Shown(picture, _packed(outcome), seconds, report, notes, contents, pinned_report)


@np.errstate(all="ignore")
def prepare_preview(
    request: Request, source: Preview | DataSource | None, pinned: Shown | None, progress: Progress
) -> Preview:
    outcome, seconds = _outcome(request.experiment, source, progress)
    scene = outcome.preview(request.experiment)
    if not {*(request.panels or ())} <= {*scene.panels, ALGORITHM}:
        scene = outcome.scene(request.experiment)
    scene = _adjusted(scene, request, pinned.outcome() if pinned else None)
    staged = " ".join(scene.layout).split()
    panels = {key: views for key, views in scene.panels.items() if key in staged}
    return Preview(encode(replace(scene, panels=panels)), _packed(outcome), seconds)


def _packed(outcome: Outcome) -> bytes:
    return pickle.dumps(outcome, protocol=5)  # earlier protocols copy every array first


def _adjusted(scene: Scene, request: Request, pinned: Outcome | None) -> Scene:
    if pinned:
        scene = with_pinned_run(scene, pinned.scene(request.pinned), request.pinned_name)
    scene = with_available_panels(scene, request.panels or ())
    return request.adjust_scene(scene) if request.adjust_scene else scene


def _outcome(
    experiment: Experiment, source: Preview | DataSource | None, progress: Progress
) -> tuple[Outcome, float]:
    if isinstance(source, Preview):
        return source.outcome(), source.seconds
    began = time.monotonic()
    if source is None:
        outcome = experiment.compute(progress)
    else:
        outcome = cast("Fairness", experiment).compute_on(source, progress)
    return outcome, time.monotonic() - began
