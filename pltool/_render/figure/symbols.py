"""Curves that differ only in colour also get symbols, so that they can be told apart in grey."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from pltool._render.figure.drawing import Curve, Dots, Symbol
from pltool._render.figure.frame import Frame
from pltool._scene import Line, Mark, Point, Trail, View
from pltool._scene.marks import Numbers

GLYPHS: dict[Symbol, str] = {
    "circle": "●",
    "square": "■",
    "up": "▲",
    "diamond": "◆",
    "down": "▼",
    "ring": "○",
    "star": "★",
    "cross": "×",
}
_SPACING = 42
_MOST_ON_A_CURVE = 6
_MOST_SAMPLES = 20_000
_RADIUS = 1.9


def _look(mark: Mark, view: View) -> str | None:
    """What is left of a path, a named curve or a cloud without its colour."""
    if isinstance(mark, Line) and mark.dots and not mark.width:
        return "cloud"
    if isinstance(mark, Trail) and view.equal:
        return mark.dash
    if isinstance(mark, Trail | Line) and mark.label and mark.width and not view.equal:
        return mark.dash
    return None


def symbols_of(view: View) -> list[Symbol | None]:
    """For each mark. A colour has one symbol, which a name that stands alone in it shares."""
    keys = [(_look(mark, view), getattr(mark, "color", "")) for mark in view.marks]
    colors_by_look = Counter(look for look, _ in set(keys) if look)
    alike = [color for look, color in keys if look and colors_by_look[look] > 1]
    of_color = dict(zip(dict.fromkeys(alike), cycle(GLYPHS), strict=False))

    def needs_one(mark: Mark, look: str | None) -> bool:
        is_name = isinstance(mark, Point) and mark.symbol == "none"
        return colors_by_look[look] > 1 if look == "cloud" else bool(look) or is_name

    return [
        of_color.get(color) if needs_one(mark, look) else None
        for mark, (look, color) in zip(view.marks, keys, strict=True)
    ]


def resampled(curve: Curve, frame: Frame, step: float) -> Numbers:
    """Places on the page, a step apart, along what shows of a curve."""
    places = frame.places(curve.points)
    lengths = np.nan_to_num(np.linalg.norm(np.diff(places, axis=0), axis=1))
    lengths[~frame.holds(places[1:]) & ~frame.holds(places[:-1]) & (len(places) > 2)] = 0
    along = np.r_[0, np.cumsum(lengths)]
    stops = np.arange(0, along[-1], max(step, along[-1] / _MOST_SAMPLES))
    piece = np.searchsorted(along, stops, side="right") - 1
    share = ((stops - along[piece]) / lengths[piece])[:, None]
    found = places[piece] + share * (places[piece + 1] - places[piece])
    return found[frame.holds(found)]


def symbols_on(curves: Sequence[tuple[Curve, Symbol]], frame: Frame) -> Iterator[Dots]:
    """Each curve's are staggered, so that curves which coincide all show theirs."""
    for index, (curve, symbol) in enumerate(curves):
        places = resampled(curve, frame, 1)
        count = int(np.clip(len(places) // _SPACING, 1, _MOST_ON_A_CURVE))
        stops = (np.arange(count) + (index + 0.5) / len(curves)) / count
        if len(places):
            points = frame.points(places[(stops * len(places)).astype(int)])
            yield Dots(points, curve.color, _RADIUS, symbol=symbol, opacity=curve.opacity)
