"""Which figure is wanted, and how large."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from pathlib import Path

import numpy as np

from pltool._engine.core.errors import FieldError, suggest
from pltool._scene import Scene, View

FORMATS = "pdf", "svg", "png"
COLUMN_MM = 85
SIDES_MM = 50, 1000
USUAL_DPI = 600
DPIS = 10, 10_000


@dataclass(frozen=True)
class FigureRequest:
    panel: str | None = None
    """By default the first."""
    round: int | None = None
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
        """The last tick that is not after the round."""
        clock = scene.clock.rows
        if self.round is None:
            return len(clock) - 1
        if not isinstance(self.round, Integral) or not clock[0] <= self.round <= clock[-1]:
            raise FieldError(
                "round",
                f"{self.round!r} is not in this run. Give a whole number from {clock[0]:.0f} to "
                f"{clock[-1]:.0f}.",
            )
        return int(np.searchsorted(clock, self.round, side="right")) - 1


def format_of(path: Path) -> str | None:
    return next((kind for kind in FORMATS if path.suffix.lower() == f".{kind}"), None)


def _typed(name: str) -> str:
    """So that g1 finds g₁."""
    return unicodedata.normalize("NFKC", name).casefold()
