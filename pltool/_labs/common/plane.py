"""θ's space as a picture: a curve for one variable, contours for two, and a slice for more."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, as_vector
from pltool._engine.core.lazy import cached_property
from pltool._engine.domains import Bounds, Domain
from pltool._engine.domains.limits import Limits
from pltool._engine.numerics.search import lattice
from pltool._scene import (
    Action,
    Axis,
    Grids,
    Handle,
    Line,
    Mark,
    Moving,
    Target,
    Trail,
    View,
)
from pltool._scene.text import variable_labels

_CURVE_POINTS = 97


def frame_around(domain: Domain, landmarks: Array, least: float = 2) -> Bounds:
    """All of the domain, unless it is unbounded or flat, or the landmarks are lost in it."""
    landmarks = landmarks[np.all(np.abs(landmarks) < 1e30, axis=1)]
    lower, upper = _rounded_square(landmarks, share=0.75, least=least, sizes=2, places=4)
    bounds = domain.bounds(landmarks.shape[1])
    if bounds is None:
        return lower, upper
    sides = bounds[1] - bounds[0]
    return (
        bounds if sides.min() > 0 and sides.max() <= 3 * (upper - lower).max() else (lower, upper)
    )


def square_around(points: Array) -> Bounds:
    """A close frame."""
    return _rounded_square(points, share=0.57, least=1e-6, sizes=6, places=8)


def _rounded_square(points: Array, share: float, least: float, sizes: int, places: int) -> Bounds:
    """Its half-width is about a share of the points' extent, and no less than `least`.

    With only so many sizes to a doubling, and places to a half-width, the picture keeps still when
    the run changes a little.
    """
    low, high = points.min(axis=0), points.max(axis=0)
    wanted = max(share * float((high - low).max()), least)
    half_width = 2.0 ** (np.ceil(sizes * np.log2(wanted)) / sizes)
    middle = np.round((low + high) / 2 / (half_width / places)) * (half_width / places)
    return middle - half_width, middle + half_width


@dataclass(frozen=True)
class Plane:
    domain: Domain
    bounds: Bounds
    through: Array
    """The point whose other coordinates a still slice keeps."""
    chosen_axes: tuple[int, int] = (1, 2)
    names: Sequence[str] = ()
    """Of the variables, as a formula has them."""

    @property
    def dimension(self) -> int:
        return len(self.through)

    @cached_property
    def axes(self) -> list[int]:
        if self.dimension <= 2:
            return list(range(self.dimension))
        return [axis - 1 for axis in self.chosen_axes]

    @cached_property
    def _window(self) -> Bounds:
        lower, upper = (corner[self.axes] for corner in self.bounds)
        margin = 0.02 * (upper - lower)
        return lower - margin, upper + margin

    @property
    def extent(self) -> list[float]:
        return np.transpose(self._window).ravel().tolist()

    def flat(self, points: Array) -> Array:
        return points[..., self.axes]

    def nodes(self, side: int, bounds: Bounds | None = None) -> Array:
        """A lattice on the picture, as points of the full space."""
        flat = lattice(bounds or self._window, side)
        nodes = np.tile(self.through, (*flat.shape[:-1], 1))
        nodes[..., self.axes] = flat
        return nodes

    def grids(
        self, functions: Callable[[Array], Array], side: int = 81, bounds: Bounds | None = None
    ) -> Grids:
        """`functions` gives one value for each point, or a last axis of them."""
        values = functions(self.nodes(side, bounds)).reshape(side, side, -1)
        extent = np.transpose(bounds or self._window).ravel().tolist()
        return Grids(np.moveaxis(values, -1, 0), extent)

    @cached_property
    def _limits(self) -> Limits | None:
        """Of the two axes, since every slice of such a domain is the same."""
        if not isinstance(self.domain, Limits) or self.dimension == 1:
            return None
        lower, upper = self.flat(self.domain.lower), self.flat(self.domain.upper)
        return Limits(lower, upper) if np.all(lower < upper) else None

    @property
    def within_limits(self) -> Bounds:
        lower, upper = self._window
        cut = self._limits
        return (cut.project(lower), cut.project(upper)) if cut else (lower, upper)

    @cached_property
    def outline(self) -> Array | None:
        """Of the domain, where it has one in this picture."""
        if (self.dimension != 2 and not self._limits) or self.domain.contains(self.nodes(2)):
            return None
        return (self._limits or self.domain).outline(*self._window)

    @cached_property
    def clip(self) -> Array | None:
        """The outline, unless the domain has no inside to draw in."""
        return None if len(self.domain.equalities(self.through)) else self.outline

    def trail(self, points: Array, color: str = "theta", label: str = "θ") -> Trail:
        x, y = self.flat(points).T
        return Trail(y, color, label, x=x, head=5, preview=False, denotes="θ")

    def target(self, path: str, point: Array) -> Target:
        return Target(path, as_vector(point), self.axes)

    def axis(self, which: int) -> Axis:
        name = variable_labels(self.names, self.dimension)[self.axes[which]]
        return Axis(name, float(self._window[0][which]), float(self._window[1][which]))

    def view(
        self,
        title: str,
        marks: Sequence[Mark],
        start: Array | None = None,
        actions: Sequence[Action] = (),
        name: str = "",
    ) -> View:
        """Contours in the domain's outline. With a `start`, that can be clicked or dragged."""
        border = []
        if self.outline is not None:
            border.append(Line(self.outline, "muted", closed=True, width=1.5, denotes="Θ Π"))
        target = None if start is None else self.target("start", start)
        if start is not None and target is not None:
            marks = [*marks, Handle(self.flat(start), target, "theta", "start")]
        width, height = self._window[1] - self._window[0]
        return View(
            title,
            [*border, *marks],
            x=self.axis(0),
            y=self.axis(1),
            name=name,
            equal=bool(1 / 3 <= width / height <= 3),
            click=target,
            actions=actions,
        )

    @property
    def curve_nodes(self) -> Array:
        return self.nodes(_CURVE_POINTS, self.bounds)

    def curve_view(
        self,
        title: str,
        heights: Array,
        marks: Sequence[Mark],
        start: Array,
        *shown: Array,
        denotes: str = "f",
    ) -> View:
        """One variable. `heights` is the function at `curve_nodes`: a row a tick, if it moves.

        The axis covers the `shown` values, or else the heights.
        """
        curve = np.stack(np.broadcast_arrays(self.curve_nodes[:, 0], heights), axis=-1)
        y = Axis.around("", *(shown or [heights]))
        target = self.target("start", start)
        handle = Handle(
            np.array([start[0], y.low + 0.03 * (y.high - y.low)]), target, "theta", "start"
        )
        graph = Line(Moving(curve) if heights.ndim == 2 else curve, "ink", denotes=denotes)
        return View(title, [graph, *marks, handle], x=self.axis(0), y=y, click=target)
