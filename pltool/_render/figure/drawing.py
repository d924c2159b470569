"""What a figure is made of. Places are in the data's units, and sizes in points of 1/72 inch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pltool._render.figure.frame import Frame
from pltool._scene.marks import Dash, Numbers

Symbol = Literal["circle", "ring", "star", "cross", "diamond", "square", "up", "down"]


@dataclass(frozen=True)
class Curve:
    points: Numbers
    """Of shape (k, 2). NaN lifts the pen."""
    color: str
    width: float
    name: str = ""
    dash: Dash = "solid"
    opacity: float = 1
    arrow: bool = False


@dataclass(frozen=True)
class Area:
    points: Numbers
    """One ring. A hole is joined to it, and goes round the other way."""
    color: str
    opacity: float
    name: str = ""
    hatch: str | None = None
    """The colour of thin diagonal lines, for an area whose tint would be lost in grey."""


@dataclass(frozen=True)
class Dots:
    points: Numbers
    color: str
    radius: float
    name: str = ""
    symbol: Symbol = "circle"
    opacity: float = 1


@dataclass(frozen=True)
class Shading:
    """A function on a lattice, with a colour for each band between two levels."""

    x: Numbers
    y: Numbers
    z: Numbers
    levels: Numbers
    colors: Sequence[str]
    name: str


Layer = Curve | Area | Dots | Shading


@dataclass(frozen=True)
class Text:
    lines: Sequence[str]
    at: Sequence[float]
    """What it names. It is inside the plot."""
    color: str
    size: float
    offset: Sequence[float] = (0, 0)
    """From there to the middle of its left edge, or of the whole if it is centred."""
    centred: bool = False
    leader: bool = False
    """Whether a thin line joins the two."""
    backed: bool = False
    """Whether it veils what is under it."""


@dataclass(frozen=True)
class Drawing:
    frame: Frame
    layers: Sequence[Layer]
    texts: Sequence[Text]
    ruled: bool
