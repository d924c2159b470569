"""The page, the plot's place on it and its ticks. Points count from the bottom left corner."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.ticker import MaxNLocator

from pltool._engine.core.text import power_of_ten
from pltool._render.figure.lettering import LINE_HEIGHT, SIZE, TITLE_SIZE, width_of, wrapped
from pltool._scene import Axis, View, format_number
from pltool._scene.marks import Numbers

EDGE = 3.0
TICK_LENGTH = 2.5
TICK_GAP = 2.0
_LINE = LINE_HEIGHT * SIZE
_CHART_SHAPE = 0.68
_BUNCHED = 8
"""Over a wider ratio than this, even steps crowd at the top of a logarithmic axis."""
_FARTHEST = 1e3
"""In lengths of the axis. Paths with enormous coordinates cannot be drawn."""


def shares(axis: Axis, values: Numbers) -> Numbers:
    """From 0 at the axis's low end to 1 at its high end."""
    low, high = axis.low, axis.high
    with np.errstate(all="ignore"):
        if axis.log:
            values, low, high = np.log10(np.maximum(values, 0)), math.log10(low), math.log10(high)
        return np.clip((values - low) / (high - low), -_FARTHEST, _FARTHEST)


def value_at(axis: Axis, share: Numbers) -> Numbers:
    if axis.log:
        return axis.low * (axis.high / axis.low) ** share
    return axis.low + share * (axis.high - axis.low)


@dataclass(frozen=True)
class Scale:
    axis: Axis
    start: float
    length: float
    ticks: dict[float, str]

    @property
    def end(self) -> float:
        return self.start + self.length

    def place(self, values: Numbers) -> Numbers:
        return self.start + self.length * shares(self.axis, values)

    def value(self, places: Numbers) -> Numbers:
        return value_at(self.axis, (places - self.start) / self.length)


@dataclass(frozen=True)
class Frame:
    width: float
    height: float
    x: Scale
    y: Scale
    title: Sequence[str]
    bare: bool

    def places(self, points: Numbers) -> Numbers:
        return np.stack([self.x.place(points[..., 0]), self.y.place(points[..., 1])], axis=-1)

    def points(self, places: Numbers) -> Numbers:
        return np.stack([self.x.value(places[..., 0]), self.y.value(places[..., 1])], axis=-1)

    def holds(self, places: Numbers) -> Numbers:
        corners = np.array([[self.x.start, self.y.start], [self.x.end, self.y.end]])
        return np.all((places >= corners[0] - 1e-6) & (places <= corners[1] + 1e-6), axis=-1)


def fit_frame(
    view: View,
    x: Axis,
    title: str,
    size: tuple[float, float | None],
    margin: tuple[float, float],
) -> Frame:
    """`margin` is the width and the height that the labels beside the plot need."""
    width, height = size
    lines = wrapped(title, width - 2 * EDGE, TITLE_SIZE)
    top = EDGE + len(lines) * LINE_HEIGHT * TITLE_SIZE + (_LINE if view.bare and view.equal else 5)
    bottom = EDGE + (_LINE if view.bare else TICK_LENGTH + TICK_GAP + _LINE * (1 + bool(x.label)))
    shape = (view.y.high - view.y.low) / (x.high - x.low) if view.equal else _CHART_SHAPE
    # The ticks' room and the plot's height depend on each other, so the height is guessed first.
    tall = height - top - bottom if height else max(0.8 * width * shape, margin[1])
    y_ticks = {} if view.bare else _ticks(view.y, tall / (2.6 * _LINE))
    left = EDGE
    if not view.bare:
        left += width_of(y_ticks.values()) + TICK_LENGTH + TICK_GAP
        left += (_LINE + TICK_GAP) * bool(view.y.label)
    wide = max(width - left - EDGE - max(margin[0], 0 if view.bare else 8), 0.2 * width)
    if view.equal:
        fitted = min(wide, (tall if height else 1.15 * wide) / shape)
        left, wide = left + (wide - fitted) / 2, fitted
        bottom, tall = bottom + (tall - wide * shape) / 2 * bool(height), wide * shape
    x_ticks = {} if view.bare else _ticks_across(x, wide, whole=view.x is None)
    across, up = Scale(x, left, wide, x_ticks), Scale(view.y, bottom, tall, y_ticks)
    for tick, text in list(x_ticks.items()):
        if across.place(np.array(tick)) + width_of([text]) / 2 > width:
            del x_ticks[tick]
    return Frame(width, height or bottom + tall + top, across, up, lines, view.bare)


def _ticks_across(axis: Axis, length: float, whole: bool) -> dict[float, str]:
    """Few enough that their numbers do not touch."""
    for count in range(max(int(length / (4 * SIZE)), 1), 0, -1):
        ticks = _ticks(axis, count, whole)
        gaps = length * np.diff(shares(axis, np.array(list(ticks))))
        if np.all(gaps > width_of(ticks.values()) + SIZE):
            break
    return ticks


def _ticks(axis: Axis, count: float, whole: bool = False) -> dict[float, str]:
    """About so many, each with its text."""
    if axis.log:
        low, high = math.ceil(math.log10(axis.low)), math.floor(math.log10(axis.high))
        if high > low:
            step = math.ceil((high - low) / max(count, 2))
            powers = [10.0**each for each in range(low, high + 1) if each % step == 0]
            return {each: _power(each, plain=low > -4 and high < 5) for each in powers}
        if axis.high > _BUNCHED * axis.low:
            rounds = [factor * 10.0**each for each in (low - 1, low) for factor in (1, 2, 5)]
            return {each: format_number(each) for each in rounds if axis.low <= each <= axis.high}
    locator = MaxNLocator(max(int(count), 2), steps=[1, 2, 5, 10], integer=whole)
    values = np.array(locator.tick_values(axis.low, axis.high))
    gap = values[1] - values[0]
    values = np.round(values / gap) * gap
    digits = max(4, math.ceil(math.log10(np.abs(values).max() / gap + 1)) + 1)
    shown = values[np.abs(shares(axis, values) - 0.5) <= 0.5 + 1e-9]
    return {value: format_number(value, digits) for value in shown.tolist()}


def _power(value: float, plain: bool) -> str:
    exponent = round(math.log10(value))
    if plain or exponent in (0, 1):
        return format_number(value)
    return power_of_ten(exponent)
