"""Which figure is wanted, and how large."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np

from pltool._engine.core.errors import FieldError, suggest
from pltool._scene import Band, Line, Moving, Scene, Trail, View, format_number
from pltool._scene.algorithm import ALGORITHM

FORMATS = "pdf", "svg", "png"
COLUMN_MM = 85
SIDES_MM = 50, 1000
USUAL_DPI = 600
DPIS = 10, 10_000


@dataclass(frozen=True)
class FigureRequest:
    panel: str | None = None
    """By default the first."""
    round: float | None = None
    """A reading of the clock, which in the duality lab is a multiplier."""
    view: str | None = None
    width: float = COLUMN_MM
    height: float | None = None
    """By default, what suits the view."""
    dpi: float = USUAL_DPI

    def __post_init__(self) -> None:
        for name, (least, most), unit in (
            ("width", SIDES_MM, "millimetres"),
            ("height", SIDES_MM, "millimetres"),
            ("dpi", DPIS, "dots to the inch"),
        ):
            value = getattr(self, name)
            fits = isinstance(value, Real) and least <= float(value) <= most
            if not fits and (name, value) != ("height", None):
                raise FieldError(
                    name, f"{value!r} is not allowed. Give {least} to {most:,} {unit}."
                )

    def views_in(self, scene: Scene) -> Sequence[View]:
        panel = next(iter(scene.panels)) if self.panel is None else str(self.panel)
        if panel == ALGORITHM and scene.algorithm:
            remedy = suggest(panel, scene.panels)
            raise FieldError("panel", f"the algorithm is text, and has no figure. {remedy}")
        if panel not in scene.panels:
            raise FieldError("panel", f"{panel} is not a panel. {suggest(panel, scene.panels)}")
        return scene.panels[panel]

    def view_in(self, scene: Scene) -> View:
        views = self.views_in(scene)
        if self.view is None:
            return views[0]
        for view in views:
            if _typed(view.name) == _typed(str(self.view)):
                return view
        names = [view.name for view in views]
        remedy = suggest(str(self.view), names) if names[1:] else "It has only one: leave this out."
        raise FieldError("view", f"{self.view} is not a view of this panel. {remedy}")

    def tick_in(self, scene: Scene) -> int:
        """The nearest to the round. By default, where the scene rests, or else its end."""
        clock, wanted = scene.clock.rows, self.round
        if wanted is None and scene.rests_at is None:
            return _last_drawn(self.view_in(scene), len(clock))
        if wanted is None:
            return int(np.abs(clock - scene.rests_at).argmin())
        first, last = span_of(scene)
        whole = isinstance(first, int)
        if not isinstance(wanted, Real) or not first <= wanted <= last or (whole and wanted % 1):
            shown = f"{wanted:g}" if isinstance(wanted, float) else repr(wanted)
            raise FieldError(
                "round",
                f"{shown} is not in this run. Give a {'whole ' if whole else ''}number from "
                f"{format_number(first, 6)} to {format_number(last, 6)}.",
            )
        return int(np.abs(clock - wanted).argmin())


def span_of(scene: Scene) -> tuple[float, float]:
    """The clock's first and last readings. They are integers if all of its readings are."""
    clock = scene.clock.rows
    number = float if (clock % 1).any() else int
    return number(clock[0]), number(clock[-1])


def _last_drawn(view: View, ticks: int) -> int:
    """A view of a single step is empty once its method has stopped."""
    if any(isinstance(mark, Trail | Band) for mark in view.marks):
        return ticks - 1
    tracks = [mark.points for mark in view.marks if isinstance(mark, Line)]
    drawn = [
        np.flatnonzero(np.isfinite(track.rows.sum(axis=2)).sum(axis=1))
        for track in tracks
        if isinstance(track, Moving)
    ]
    return max((int(each[-1]) for each in drawn if len(each)), default=ticks - 1)


def format_of(path: Path) -> str | None:
    return next((kind for kind in FORMATS if path.suffix.lower() == f".{kind}"), None)


def _typed(name: str) -> str:
    """So that g1 finds g₁."""
    return unicodedata.normalize("NFKC", name).casefold()
