"""The dual function, on which the multipliers are dragged."""

import numpy as np

from pltool._engine.core.arrays import Array, as_vector
from pltool._engine.duality.curves import DualMap
from pltool._engine.duality.findings import Focus
from pltool._labs.duality.marks import bands, label, padded_axis, share_of
from pltool._labs.duality.words import Words
from pltool._scene import (
    Action,
    Axis,
    Field,
    Grids,
    Handle,
    Line,
    Mark,
    Moving,
    Point,
    Target,
    Trail,
    View,
    format_number,
)

_PATH = "multipliers"


def dual_views(words: Words, focus: Focus, held_by_hand: bool) -> list[View]:
    found = words.found
    reachable = held_by_hand and found.dual.multipliers is not None
    actions = [Action("Best λ", {_PATH: None})] if reachable else []
    curve = _curve_view(words, focus, actions)
    return [_map_view(words, focus, found.map, actions), curve] if found.map else [curve]


def _axis(words: Words, index: int) -> Axis:
    low, high = (float(end[index]) for end in words.found.ranges)
    return Axis(words.symbol("λ", words.found.priced[index]), low, high)


def _heights_axis(words: Words, focus: Focus) -> Axis:
    """Where q plunges, only the start of the plunge is shown."""
    found, values = words.found, focus.sweep.values
    finite = values[np.isfinite(values)]
    shown = [found.primal.value, found.dual.value]
    if len(finite):
        top = finite.max()
        shown += [top, max(finite.min(), top - 3 * (top - np.quantile(finite, 0.2)))]
        if found.held.value > top - 4 * (top - shown[-1]):
            shown.append(found.held.value)
    return padded_axis("q", words.sign * np.array(shown), below=0.22, above=0.22)


def _curve_view(words: Words, focus: Focus, actions: list[Action]) -> View:
    found, sweep, sign = words.found, focus.sweep, words.sign
    x, y = _axis(words, focus.index), _heights_axis(words, focus)
    prices, heights = sweep.multipliers[:, focus.index], sign * sweep.values
    optimum, best = sign * found.primal.value, sign * found.dual.value
    endless = ~np.isfinite(heights)
    # The shading reaches to the first finite value.
    beside = np.convolve(endless, [1, 1, 1], "same") > 0
    marks = bands(prices, beside, y, "muted", f"q = {words.infinity}")
    if np.isfinite(optimum):
        marks += [
            Line(
                np.array([[x.low, optimum], [x.high, optimum]]), "theory", dash="dashed", width=1.5
            ),
            Point(
                np.array([share_of(x, 0.88), optimum]),
                "theory",
                f"p* = {format_number(optimum)}",
                "none",
                1,
                "above" if sign > 0 else "below",
            ),
        ]
    if found.dual.multipliers is not None:
        peak = found.dual.multipliers[focus.index]
        if 0 < found.gap < np.inf:
            marks += [
                Line(np.array([[peak, best], [peak, optimum]]), "budget", width=3),
                label(peak, (best + optimum) / 2, f"gap {format_number(found.gap)}", "budget"),
            ]
        on_the_slice = np.all(sweep.multipliers == found.dual.multipliers, axis=1).any()
        name = f"d* = {format_number(best)}" + ("" if on_the_slice else ", off this slice")
        marks.append(Point(np.array([peak, best]), "ink", name, "star", 9))
    floor = share_of(y, 0.04)
    drops = np.stack([np.c_[prices, np.full(len(prices), floor)], np.c_[prices, heights]], axis=1)
    target = Target(_PATH, as_vector(found.held.multipliers), [focus.index])
    marks += [
        Line(Moving(drops), "theta", dash="dotted", width=1.2),
        Line(np.c_[prices, heights], "theta", opacity=0.4),
        Trail(heights, "theta", x=prices, width=3, head=5.5, preview=False),
        Handle(np.array([prices[sweep.held], floor]), target, "theta", f"drag {x.label}"),
    ]
    title = "The dual function" + (f", along {x.label}" if len(found.priced) > 1 else " q(λ)")
    return View(title, marks, y, x, "Slice", click=target, actions=actions)


def _area(outline: Array) -> float:
    x, y = outline.reshape(-1, 2).T
    return abs(float(x @ np.roll(y, -1) - y @ np.roll(x, -1))) / 2


def _map_view(words: Words, focus: Focus, chart: DualMap, actions: list[Action]) -> View:
    found, outline = words.found, chart.outline
    x, y = _axis(words, 0), _axis(words, 1)
    marks: list[Mark] = []
    thin = outline is not None and _area(outline / (chart.bounds[1] - chart.bounds[0])) < 1e-6
    if thin:
        marks += bands(np.array([x.low, x.high]), np.array([True, True]), y, "muted", "")
    else:
        surface = Grids(words.sign * chart.values[None], [x.low, x.high, y.low, y.high])
        marks.append(Field(surface, "q", clip=outline))
    if outline is not None:
        shares = np.array([[0.1, 0.12], [0.9, 0.12], [0.1, 0.88], [0.9, 0.88]])
        spots = chart.bounds[0] + shares * (chart.bounds[1] - chart.bounds[0])
        middle = (outline.mean(axis=0) if len(outline) else chart.bounds[1]) - chart.bounds[0]
        away = np.abs(shares - middle / (chart.bounds[1] - chart.bounds[0])).sum(axis=1)
        spot = spots[away.argmax()]
        marks += [
            Line(
                outline.reshape(-1, 2),
                "g0" if thin else "muted",
                width=4 if thin else 2,
                closed=True,
            ),
            label(spot[0], spot[1], f"q = {words.infinity}", "muted"),
        ]
    if found.dual.multipliers is not None:
        name = f"d* = {words.value(found.dual.value, 4)}"
        name += " = p*" if found.gap == 0 else f", gap {format_number(found.gap)}"
        marks.append(Point(found.dual.multipliers, "ink", name, "star", 8))
    held, steps = found.held.multipliers, focus.sweep.multipliers
    target = Target(_PATH, as_vector(held), [0, 1])
    marks += [
        Line(steps[[0, -1]], "theta", dash="dotted", width=1.2),
        Point(Moving(steps), "theta", size=4),
        Handle(held, target, "theta", "drag λ"),
    ]
    return View("The dual function q(λ)", marks, y, x, "Map", click=target, actions=actions)
