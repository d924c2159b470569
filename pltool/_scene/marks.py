"""What a panel can show. The player has one painter for each class, and knows no mathematics.

A colour is a role that the theme resolves: `theta` (θ, and all that is observed), `theory`,
`budget`, `ink`, `muted`, `other`, or `g0`, `g1`, … for the objective and each constraint.

`denotes` lists, with spaces between, the symbols of the pseudocode that light a mark. While a round
is stepped through, the mark waits for the line that sets the first of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Numbers = NDArray[Any]
Dash = Literal["solid", "dashed", "dotted"]


@dataclass(frozen=True, eq=False)
class Moving:
    """An array with a row for each tick of the scene's clock."""

    rows: Numbers


Track = Numbers | Moving


@dataclass(frozen=True)
class Grids:
    """Functions sampled on a rectangle, of shape (functions, y, x). NaN is undefined."""

    values: Numbers
    extent: Sequence[float]
    """Left, right, bottom, top."""


@dataclass(frozen=True)
class Slices:
    """Stack programs that the player evaluates on the plane of two axes through a moving point."""

    programs: Sequence[Sequence[str | float]]
    extent: Sequence[float]
    axes: Sequence[int]
    through: Track


Surface = Grids | Slices


@dataclass(frozen=True)
class Field:
    """Contours of a weighted sum of a surface's functions, which may also be carried and turned."""

    surface: Surface
    label: str
    weights: Track | None = None
    shift: Track | None = None
    angle: Track | None = None
    clip: Numbers | None = None
    penalties: Track | None = None
    """A c for each function g after the first, whose term is then (max(0, w + cg)² − w²)/(2c)."""
    barrier: Track | None = None
    """One b for all functions g after the first, whose terms are then −b ln(−g)."""
    denotes: str = ""


@dataclass(frozen=True)
class Heatmap:
    """A positive quantity on a logarithmic colour scale, strongest where it is lowest."""

    surface: Grids
    """Of its logarithm to base 10."""
    label: str
    low: float
    high: float
    color: str
    clip: Numbers | None = None


@dataclass(frozen=True)
class Region:
    """Where all of a surface's functions after the first are at most 0, and each one's boundary."""

    surface: Surface
    colors: Sequence[str]
    labels: Sequence[str]
    """An empty label leaves that boundary out."""
    clip: Numbers | None = None
    shaded: bool = True
    denotes: str = ""


@dataclass(frozen=True)
class Line:
    """A polyline, polygon or cloud of shape (k, 2), all there at once. NaN lifts the pen."""

    points: Track
    color: str
    label: str = ""
    dash: Dash = "solid"
    width: float = 2
    closed: bool = False
    fill: float = 0
    """Opacity of the inside."""
    dots: float = 0
    """Radius of a dot on each point."""
    opacity: float = 1
    denotes: str = ""


@dataclass(frozen=True)
class Trail:
    """A curve with a point for each tick, drawn up to the playhead. x defaults to the clock."""

    y: Numbers
    color: str
    label: str = ""
    x: Numbers | None = None
    dash: Dash = "solid"
    width: float = 2
    head: float = 3
    """Radius of the dot at the playhead."""
    preview: bool = True
    """Whether what is still to come shows faintly."""
    opacity: float = 1
    denotes: str = ""


@dataclass(frozen=True)
class Band:
    """The area between two series, with a value for each tick."""

    lower: Numbers
    upper: Numbers
    color: str
    label: str = ""
    opacity: float = 0.2
    denotes: str = ""


@dataclass(frozen=True)
class Boxes:
    """Rectangles that each belong to one stage. Those of the present stage show, until it ends."""

    corners: Numbers
    """Left, right, bottom and top, in a row for each."""
    stages: Numbers
    stage: Moving
    color: str
    lasting: bool = False
    """Whether those of earlier stages stay, and all are drawn as faint outlines."""


@dataclass(frozen=True)
class Point:
    at: Track
    color: str
    label: str = ""
    symbol: Literal["dot", "ring", "star", "cross", "diamond", "none"] = "dot"
    size: float = 5
    side: Literal["any", "above", "below"] = "any"
    denotes: str = ""


@dataclass(frozen=True)
class Arrow:
    tail: Track
    head: Track
    color: str
    label: str = ""
    denotes: str = ""


@dataclass(frozen=True)
class Matrix:
    """A heatmap with its values, under a bar for each column's weight."""

    values: Track
    labels: Sequence[str]
    colors: Sequence[str]
    weights: Track
    weights_label: str
    signed: bool = False
    """Colour by sign, and ring each column's largest positive entry."""
    sentences: Sequence[str] = ("Column {column} has {value} in row {row}.",) * 2
    """For the pointer, off the diagonal and on it. {percent} is the value as a share."""
    denotes: str = ""


@dataclass(frozen=True)
class Target:
    """The experiment's key that a click or drag sets: `base`, with the plotted axes replaced."""

    path: str
    base: Sequence[float] = (0.0, 0.0)
    axes: Sequence[int] = (0, 1)
    keys: Sequence[str] = ()
    """If given, the path is a table, and x and y go to these two of its keys."""
    basis: Sequence[Sequence[float]] = ()
    """If given, the value is `base`, plus x times the first of these and y times the second."""


@dataclass(frozen=True)
class Handle:
    """Dragging it sets its target to its place, or to its offset or distance from `origin`."""

    at: Numbers
    target: Target
    color: str
    label: str = ""
    sets: Literal["place", "offset", "distance"] = "place"
    origin: Numbers | None = None
    removes: str = ""
    """The key that its delete button removes."""


Mark = Field | Heatmap | Region | Line | Trail | Band | Boxes | Point | Arrow | Matrix | Handle
