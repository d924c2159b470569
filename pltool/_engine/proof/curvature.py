"""The least eigenvalue of a term's Hessian on a set, by branch and bound."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, product

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.proof.algebra import hessian
from pltool._engine.proof.branching import Bounded, Bounder, branch_and_bound
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import EPSILON, Interval
from pltool._engine.proof.model import Model
from pltool._engine.proof.periods import one_period
from pltool._engine.proof.tails import box_outside_which
from pltool._engine.proof.terms import Term, number

_BUDGET = 2_400_000
"""Of boxes times the steps that each costs."""


class Hessian:
    def __init__(self, term: Term, dimension: int) -> None:
        self.terms, self._dimension = hessian(term, dimension), dimension
        self._enclosure = Enclosure([entry for row in self.terms for entry in row])
        self.cost = len(self._enclosure) + 2 * dimension**2

    def __call__(self, boxes: Interval) -> Interval:
        # A box may have more coordinates than the Hessian, such as a round.
        square = self._dimension, self._dimension
        return self._enclosure(boxes).reshape(*boxes.low.shape[:-1], *square)


def least_eigenvalues(matrices: Interval) -> Array:
    """A lower bound for every symmetric matrix in each interval of them.

    A doubtful entry off the diagonal is paid for on it, since 2r·uv ≥ −r(s·u² + v²/s) for any s.
    """
    dimension = matrices.low.shape[-1]
    diagonal, off = np.diagonal(matrices.low, axis1=-2, axis2=-1), ~np.eye(dimension, dtype=bool)
    if not np.any(matrices.largest[..., off]):
        return diagonal.min(axis=-1)
    middle = np.where(off, matrices.middle, 0)
    radii = np.where(off, np.maximum(matrices.high - middle, middle - matrices.low), 0)
    # The larger diagonal entry pays more, as it can afford to.
    least = diagonal.min(axis=-1, keepdims=True)
    scales = (diagonal - least + (radii + np.abs(middle)).max(axis=(-2, -1))[..., None]) ** 0.5
    shares = np.nan_to_num(scales[..., :, None] / scales[..., None, :], nan=1).clip(1e-8, 1e8)
    paid = diagonal - (radii * shares).sum(axis=-1) * (1 + 1e-12)
    usable = np.isfinite(paid).all(axis=-1) & (np.abs(middle).max(axis=(-2, -1)) < 1e150)
    safe = np.where(usable[..., None, None], middle + paid.clip(max=1e150)[..., None] * ~off, 0)
    values = np.linalg.eigvalsh(safe)
    by_eigenvalues = values[..., 0] - 16 * dimension * EPSILON * np.abs(values).max(axis=-1)
    spill = np.where(off, matrices.largest, 0).sum(axis=-1)
    by_rows = (diagonal - spill * (1 + 1e-14) - EPSILON * np.abs(diagonal) * (spill > 0)).min(
        axis=-1
    )
    return np.fmax(np.where(usable, by_eigenvalues, -np.inf), by_rows)


@dataclass(frozen=True)
class Extreme:
    """Of the Hessian's eigenvalues: `bound` holds everywhere, and `seen` is met at `point`."""

    bound: float
    seen: float
    point: Array
    suspects: Array
    """The middles of the boxes whose bounds were the worst."""


class _Eigenvalues(Bounder):
    """Bounds the least eigenvalue from below or, with `in_size`, minus the largest in size."""

    def __init__(self, model: Model, root: Interval, in_size: bool, known: float) -> None:
        self.model, self.root, self._in_size, self._known = model, root, in_size, known
        self.hessian = Hessian(model.objective, model.dimension)
        self.seen, self.point = np.inf, root.middle
        self.budget = int(np.clip(_BUDGET // self.hessian.cost, 1000, 40_000))
        self._lowest = np.inf

    def least(self, boxes: Interval) -> Array:
        matrices = self.hessian(boxes)
        least = least_eigenvalues(matrices)
        return np.minimum(least, least_eigenvalues(-matrices)) if self._in_size else least

    def probe(self, points: Array) -> None:
        if self.model.general:
            points = points[~self.model.contracted(Interval.point(points))[1]]
        values = self.least(Interval.point(points))
        values = np.where(np.isfinite(values), values, np.inf)
        if len(values) and values.min() < self.seen:
            self.seen, self.point = float(values.min()), points[values.argmin()]

    def bound(self, boxes: Interval) -> Bounded:
        empty = np.zeros(len(boxes), dtype=bool)
        if self.model.constraints:
            boxes, empty = self.model.minimizing_nothing.contracted(boxes)
        # Extremes are often on the boundary, which no box's middle is.
        probes = np.where(
            np.isfinite(boxes.low) & (boxes.low == self.root.low), boxes.low, boxes.middle
        )
        probes = np.where(
            np.isfinite(boxes.high) & (boxes.high == self.root.high), boxes.high, probes
        )
        self.probe(probes[~empty])
        lower = np.where(empty, np.inf, self.least(boxes))
        self._lowest = float(lower.min())
        return Bounded(boxes, lower)

    def goal(self, examined: int) -> float:
        """The margin is tiny while that is cheap, and at most 4% in the end."""
        margin = np.interp(examined, [0, 500, 2000, 6000], [1e-5, 1e-4, 1e-2, 4e-2])
        goal = float(self.seen - margin * abs(self.seen))
        hopeless = self._lowest == -np.inf and examined > 1500
        # One point that curves downwards settles convexity, and how far down hardly matters.
        settled = (
            not self._in_size
            and self.seen <= 0
            and self.model.dimension > 1
            and (self.seen < 0 or self._known >= 0)
        )
        return -np.inf if hopeless or settled or self._known >= goal else goal


@lru_cache(maxsize=256)
def extreme_curvature(model: Model, in_size: bool, known: float = -np.inf) -> Extreme:
    """The least curvature of the objective or, with `in_size`, minus the largest in size.

    `known` is a bound that is already proved.
    """
    root = model.feasible_box
    if np.isinf(root.width).any():  # the curvature may repeat where the function does not
        entries = chain(*hessian(model.objective, model.dimension))
        root = one_period([*entries, *model.terms[1:]], root)
    bounder = _Eigenvalues(model, root, in_size, known)
    finite = root & Interval(root.middle - 8, root.middle + 8)
    sides = finite.where(np.isinf(root.width), root)
    ticks = np.linspace(sides.low, sides.high, {1: 65, 2: 9, 3: 5, 4: 3}.get(model.dimension, 1)).T
    bounder.probe(np.array([root.middle, *product(*ticks)]))
    floor = np.inf
    if model.dimension == 1 and np.isinf(root.width[0]) and np.isfinite(bounder.seen):
        curvature, level = bounder.hessian.terms[0][0], number(bounder.seen)
        within = level**2 - curvature**2 if in_size else curvature - level
        loose = bounder.least(root[None])[0] < bounder.goal(0)
        if loose and (inside := box_outside_which([within], root)):
            root, floor = inside, bounder.seen
    search = branch_and_bound(bounder, root[None], bounder.budget)
    bound = max(min(search.lower, floor), known)
    return Extreme(bound, bounder.seen, bounder.point, search.worst[:8].middle)
