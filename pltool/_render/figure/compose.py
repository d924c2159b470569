"""From a scene to the drawing of one of its views."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pltool._render.figure.drawing import Curve, Dots, Drawing, Symbol
from pltool._render.figure.frame import fit_frame
from pltool._render.figure.labels import margin_size, placed_in_plot, stacked_in_margin
from pltool._render.figure.lettering import printable
from pltool._render.figure.marks import BACKGROUNDS, PAINTERS
from pltool._render.figure.request import FigureRequest
from pltool._render.figure.sketch import Sketch
from pltool._render.figure.symbols import GLYPHS, symbols_of, symbols_on
from pltool._scene import Axis, Band, Line, Mark, Moving, Scene, Slices, Trail, View, format_number
from pltool._scene.text import without_instructions

POINTS_PER_MM = 72 / 25.4


@np.errstate(all="ignore")
def compose(scene: Scene, request: FigureRequest) -> Drawing:
    view, clock = request.view_in(scene), scene.clock.rows[: request.tick_in(scene) + 1]
    unit = scene.unit.lower()
    x = view.x or Axis(unit, float(clock[0]), float(max(clock[-1], clock[0] + 1)))
    sketch = Sketch(view, x, clock, request.width * POINTS_PER_MM)
    marks = zip(view.marks, symbols_of(view, scene), strict=True)
    in_order = sorted(marks, key=lambda pair: not isinstance(pair[0], BACKGROUNDS))
    marked = [each for mark, symbol in in_order for each in _paint(mark, symbol, sketch)]
    beside = [label for label in sketch.labels if label.side == "margin"]
    within = [label for label in sketch.labels if label.side != "margin"]

    title = _title(view, request.views_in(scene))
    is_chosen = request.round is not None or scene.rests_at is not None
    if (is_chosen or len(clock) < len(scene.clock.rows)) and view.x is not None and _moves(view):
        reading = format_number(clock[-1], 3)
        title = f"{title}, at {unit} {reading}" if title else f"At {unit} {reading}"
    size = sketch.width, request.height and request.height * POINTS_PER_MM
    frame = fit_frame(view, x, title, size, margin_size(beside, sketch.width))
    layers = [*sketch.layers, *symbols_on(marked, frame)]
    texts = [*stacked_in_margin(beside, frame), *placed_in_plot(within, layers, frame)]
    ruled = not any(isinstance(mark, BACKGROUNDS) for mark in view.marks)
    return Drawing(frame, layers, sketch.texts + texts, ruled)


def _paint(mark: Mark, symbol: Symbol | None, sketch: Sketch) -> list[tuple[Curve, Symbol]]:
    """Returns the curves that are still to get their symbols, once their lengths are known."""
    own = replace(sketch, layers=[], labels=[])
    PAINTERS[type(mark)](mark, own)
    glyph = f"{GLYPHS[symbol]} " if symbol else ""
    named = (label for label in own.labels if printable(label.text).strip())
    sketch.labels += [replace(label, text=glyph + label.text) for label in named]
    # Where dots are data, more of them would be taken for data too.
    if symbol and isinstance(mark, Line) and mark.dots:
        sketch.layers += [
            replace(layer, symbol=symbol) if isinstance(layer, Dots) else layer
            for layer in own.layers
        ]
        return []
    sketch.layers += own.layers
    return [(layer, symbol) for layer in own.layers if symbol and isinstance(layer, Curve)]


def _moves(view: View) -> bool:
    parts = [part for mark in view.marks for part in (mark, *vars(mark).values())]
    parts += [part.through for part in parts if isinstance(part, Slices)]
    return any(isinstance(part, Moving | Trail | Band) for part in parts)


def _title(view: View, views: Sequence[View]) -> str:
    """With the view's name, if only its button told it from another."""

    def look(each: View) -> tuple[object, ...]:
        return each.title, each.x and each.x.label, each.y.label, each.bare

    title = without_instructions(view.title)
    is_alike = [*map(look, views)].count(look(view)) > 1
    return f"{title}: {view.name}" if is_alike else title
