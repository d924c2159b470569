"""A player's weights as a picture: a triangle for three, and a stacked band for any number."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._scene import Axis, Band, Line, Mark, Point, Trail, View

_CORNERS = np.array([[0.5, np.sqrt(3) / 2], [0.0, 0.0], [1.0, 0.0]])
PASSING = (
    "M passes {percent} of the weight of {column} on to {row}.",
    "M leaves {percent} of the weight of {column} where it is.",
)
SWAPPING = (
    "Moving the weight of {column} to {row} would have changed the payoff by {value} a round.",
    "Leaving the weight of {column} where it is changes nothing.",
)
"""What a cell means, in M and in a matrix of regrets."""


def colors(count: int) -> list[str]:
    return [f"g{index}" for index in range(count)]


def triangle_trail(weights: Array, color: str, label: str) -> Trail:
    x, y = (weights @ _CORNERS).T
    return Trail(y, color, label, x=x, head=5.5, preview=False, denotes=label)


def triangle_view(title: str, labels: Sequence[str], marks: Sequence[Mark]) -> View:
    gridlines = []
    for corner in range(3):
        apex, *others = np.roll(_CORNERS, -corner, axis=0)
        for share in (0.25, 0.5, 0.75):
            gridlines += [*(share * apex + (1 - share) * other for other in others), [np.nan] * 2]
    frame: list[Mark] = [
        Line(_CORNERS, "muted", closed=True, width=1.5, fill=0.07),
        Line(np.array(gridlines), "muted", width=1, opacity=0.3),
    ]
    for index, (place, label) in enumerate(zip(_CORNERS, labels, strict=True)):
        frame.append(Point(place, f"g{index}", label, side="below" if index else "above"))
    return View(
        title,
        [*frame, *marks],
        x=Axis("", -0.08, 1.08),
        y=Axis("", -0.09, 0.99),
        name="Simplex",
        equal=True,
        bare=True,
    )


def band_view(
    title: str, labels: Sequence[str], weights: Array, name: str = "Band", denotes: str = ""
) -> View:
    tops = np.cumsum(weights, axis=1)
    bands = [
        Band(tops[:, index] - weights[:, index], tops[:, index], f"g{index}", label, 0.75, denotes)
        for index, label in enumerate(labels)
    ]
    return View(title, bands, Axis("", 0, 1), name=name)
