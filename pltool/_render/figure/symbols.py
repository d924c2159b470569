"""Curves that differ only in colour also get symbols, so that they can be told apart in grey."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from pltool._render.figure.drawing import Curve, Dots, Symbol
from pltool._render.figure.frame import Frame
from pltool._scene import Line, Mark, Point, Scene, Trail, View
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


def _looks(view: View) -> tuple[list[tuple[str | None, str]], Counter[str | None]]:
    """Each mark's look and colour, and how many colours have each look."""
    keys = [(_look(mark, view), getattr(mark, "color", "")) for mark in view.marks]
    return keys, Counter(look for look, _ in set(keys) if look)


def _confusable(view: View) -> list[str]:
    keys, colors_by_look = _looks(view)
    return list(dict.fromkeys(color for look, color in keys if colors_by_look[look] > 1))


def _symbols_by_color(scene: Scene) -> dict[str, Symbol]:
    """For the whole scene, so that a curve keeps its symbol from one figure to the next."""
    groups = [_confusable(view) for views in scene.panels.values() for view in views]
    chosen: dict[str, Symbol] = {}
    for color in dict.fromkeys(color for group in groups for color in group):
        neighbours = {other for group in groups if color in group for other in group}
        uses = Counter(chosen.get(other) for other in neighbours)
        chosen[color] = min(GLYPHS, key=uses.__getitem__)
    return chosen


def symbols_of(view: View, scene: Scene) -> list[Symbol | None]:
    """For each mark. A colour has one symbol, which a name that stands alone in it shares."""
    (keys, colors_by_look), everywhere = _looks(view), _symbols_by_color(scene)
    of_color = {color: everywhere[color] for color in _confusable(view)}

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
