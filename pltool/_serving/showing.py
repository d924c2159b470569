"""What a page asks to be shown, and the task that makes it."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._engine.core.progress import Progress
from pltool._experiment.schema import keys_of
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Note, Outcome, Report
from pltool._labs.fairness.experiment import Fairness
from pltool._render.figure.request import span_of
from pltool._render.wire import encode
from pltool._scene import Scene
from pltool._scene.variants import with_panels, with_pinned_run

if TYPE_CHECKING:
    from pltool._data.samples import Sample


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    panels: tuple[str, ...] | None = None
    pinned: Experiment | None = None
    """A run to draw behind this one."""
    adjust_scene: Callable[[Scene], Scene] | None = None
    """A last change to the scene. Like the rest, it is compared and pickled."""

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
class Shown:
    """All that a page shows of a run."""

    report: Report
    notes: list[Note]
    scene: bytes
    contents: Contents
    pinned_report: Report | None
    packed_outcome: bytes
    """Few pages need the outcome itself, and bytes can be counted."""

    def outcome(self) -> Outcome:
        return pickle.loads(self.packed_outcome)

    @property
    def size(self) -> int:
        return len(self.scene) + len(self.packed_outcome)


def prepare(
    request: Request, source: "Shown | Sample | None", pinned: Shown | None, progress: Progress
) -> Shown:
    """`source` is another view of the same run, or else the visitor's own table, if either."""
    outcome = _outcome(request.experiment, source, progress)
    earlier = pinned.outcome() if pinned else None
    with np.errstate(all="ignore"):
        (scene, contents), notes = _picture(request, outcome, earlier), outcome.notes()
    packed = pickle.dumps(outcome, protocol=5)  # earlier protocols copy every array first
    return Shown(
        outcome.report, notes, scene, contents, earlier.report if earlier else None, packed
    )


def _picture(request: Request, outcome: Outcome, pinned: Outcome | None) -> tuple[bytes, Contents]:
    scene = outcome.scene(request.experiment)
    titles = {key: views[0].title for key, views in scene.panels.items()}
    contents = Contents(
        titles,
        scene.view_names,
        scene.unit,
        span_of(scene),
        scene.rests_at,
        scene.algorithm is not None,
    )
    scene = with_pinned_run(scene, pinned.scene(request.pinned)) if pinned else scene
    scene = with_panels(scene, request.panels) if request.panels else scene
    return encode(request.adjust_scene(scene) if request.adjust_scene else scene), contents


def _outcome(
    experiment: Experiment, source: "Shown | Sample | None", progress: Progress
) -> Outcome:
    if source is None:
        return outcome_of(experiment, progress)
    if isinstance(source, Shown):
        return source.outcome()
    assert isinstance(experiment, Fairness)
    return experiment.compute_on(source, progress)
