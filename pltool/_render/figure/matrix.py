"""A matrix with its values, under a bar for each column's weight. Its view runs from 0 to 1."""

import math

import numpy as np

from pltool._render.figure.drawing import Area, Curve, Text
from pltool._render.figure.lettering import SIZE, printable, width_of
from pltool._render.figure.palette import INK, PAPER, color_of, mixed, text_color
from pltool._render.figure.sketch import Sketch
from pltool._scene import Matrix, format_number
from pltool._scene.marks import Numbers

_LEFT, _RIGHT, _BOTTOM, _TOP = 0.12, 0.94, 0.03, 0.78
_TALLEST_BAR = 0.14
_SMALLEST_TYPE = 5


def draw_matrix(mark: Matrix, sketch: Sketch) -> None:
    values, weights, count = sketch.now(mark.values), sketch.now(mark.weights), len(mark.labels)
    wide, tall = (_RIGHT - _LEFT) / count, (_TOP - _BOTTOM) / count
    room = wide * sketch.width
    scale = np.nanmax(np.abs(values), initial=1e-30) if mark.signed else 1
    numbers = [[_cell_text(value, mark.signed) for value in row] for row in values]
    size = min(SIZE, 0.85 * room / width_of((each for row in numbers for each in row), 1))
    stride = math.ceil(1.2 * width_of(mark.labels) / room)

    def write(text: str, x: float, y: float, color: str, size: float, drop: float = 0) -> None:
        if size >= _SMALLEST_TYPE:
            line = [printable(text)]
            sketch.texts.append(Text(line, (x, y), color, size, (0, -drop), centred=True))

    for column, (label, role) in enumerate(zip(mark.labels, mark.colors, strict=True)):
        x = _LEFT + (column + 0.5) * wide
        for row, value in enumerate(values[:, column]):
            y = _TOP - (row + 0.5) * tall
            strength = min(abs(np.nan_to_num(value)) / scale, 1) ** 0.8
            positive = mark.signed and value > 0
            fill = mixed(color_of("grid"), color_of("theta" if positive else "heat"), strength)
            cell = _rectangle(x, y, 0.96 * wide, 0.94 * tall)
            sketch.layers.append(Area(cell, fill, 1))
            if positive and value == np.nanmax(values[:, column]):
                sketch.layers.append(Curve(cell, INK, 0.9))
            write(numbers[row][column], x, y, PAPER if strength > 0.6 else INK, size)
        bar = 0.004 + _TALLEST_BAR * np.nan_to_num(weights[column])
        outline = _rectangle(x, _TOP + 0.005 + bar / 2, 0.6 * wide, bar)
        sketch.layers.append(Area(outline, color_of(role), 1))
        color = text_color(role)
        write(_cell_text(weights[column], False), x, _TOP + bar, color, size, -0.8 * size)
        if column % stride == 0:
            write(label, x, _BOTTOM, color, SIZE, 0.8 * SIZE)
            write(label, _LEFT - 0.04, _TOP - (column + 0.5) * tall, color, SIZE)
    write(mark.weights_label, _LEFT - 0.04, _TOP, INK, SIZE, -SIZE)


def _cell_text(value: float, signed: bool) -> str:
    if np.isnan(value):
        return "–"
    if not signed and abs(value) < 100:
        return f"{value:.2f}"
    return format_number(float(f"{value:.2g}"), 2)


def _rectangle(x: float, y: float, width: float, height: float) -> Numbers:
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    return np.array([x, y]) + corners * [width / 2, height / 2]
