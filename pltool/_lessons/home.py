"""The essay on the first page. It is read as a lesson is, and its figures need no server."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Outcome
from pltool._lessons.figure import with_controls
from pltool._lessons.home_figures import FIGURES
from pltool._lessons.lesson import Lesson
from pltool._lessons.pictures import embedded
from pltool._lessons.proof import experiment_of
from pltool._lessons.quantities import Quantities
from pltool._lessons.reading import read_lesson
from pltool._lessons.typesetting import Typesetter
from pltool._paths import ASSETS
from pltool._render.wire import Playback, encode
from pltool._scene.variants import with_panels


@dataclass(frozen=True)
class Section:
    html: str
    scene: bytes
    playback: Playback


@cache
def essay() -> Lesson:
    return read_lesson(ASSETS / "home.md")


def heading() -> str:
    words, lesson = Typesetter(embedded), essay()
    return f"<header><h1>{words.title(lesson)}</h1>{words.paragraphs(lesson.about)}</header>"


def section(index: int, compute: Callable[[Experiment], Outcome] = outcome_of) -> Section:
    """Each figure waits at its start for the reader, but for the last, which plays."""
    step = essay().steps[index]
    experiment, display = experiment_of(step, {})
    outcome = compute(experiment)
    with np.errstate(all="ignore"):
        scene = with_controls(outcome.scene(experiment), ())
    scene = with_panels(scene, display.panels or [*scene.panels])
    scene = FIGURES[index](scene, outcome.trace())
    html = Typesetter(embedded, Quantities(experiment, outcome, strict=True)).opening(step)
    return Section(html, encode(scene), Playback(round=None if step is essay().steps[-1] else 0))
