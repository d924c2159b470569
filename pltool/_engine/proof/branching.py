"""Branch and bound: split the boxes with the lowest bounds, until none can hold anything lower.

The budget is a count of boxes, so that every machine reaches the same verdict.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.interruption import checkpoint
from pltool._engine.proof.interval import HUGE, Interval

_LEAST_BATCH, _MOST_BATCH = 96, 1024
_FARTHEST = 1e15


class Bounded(NamedTuple):
    boxes: Interval
    """As they were given, or shrunk to the part that matters."""
    lower: Array
    """Infinite for a box with no feasible point."""
    urgency: Array | None = None
    """How much each side of each box loosens its bound. Left out, its length."""


class Bounder(ABC):
    @abstractmethod
    def bound(self, boxes: Interval) -> Bounded: ...

    @abstractmethod
    def goal(self, examined: int) -> float:
        """A box whose bound is at least this needs no more splitting."""


class Pass(NamedTuple):
    """One batch of a search, for showing it."""

    open: Interval
    ruled_out: Interval
    lower: float
    goal: float


class Search(NamedTuple):
    lower: float
    examined: int
    finished: bool
    worst: Interval
    """The open boxes, the lowest first."""
    passes: list[Pass]


def branch_and_bound(bounder: Bounder, root: Interval, budget: int, show: bool = False) -> Search:
    batch, examined, passes = root, 0, []
    boxes, lower, urgency = root[:0], np.empty(0), root.low[:0]
    settled, inherited, stuck = np.inf, np.full(len(root), -np.inf), root[:0]
    while True:
        found = bounder.bound(batch)
        examined += len(batch)
        boxes = Interval.join([boxes, found.boxes])
        lower = np.r_[lower, np.fmax(found.lower, inherited)]
        # A box that has only now shrunk to a point was bounded while it was larger.
        shrunk = np.any(found.boxes.width < batch.width, axis=1, keepdims=True)
        urgency = np.vstack([urgency, _urgency(found) + 1e-300 * shrunk])
        goal = bounder.goal(examined)
        closed = lower >= goal
        too_small = ~closed & (urgency.max(axis=1) == 0)
        settled = min(settled, lower[closed | too_small].min(initial=np.inf))
        stuck = Interval.join([stuck, boxes[too_small]])
        order = np.flatnonzero(~(closed | too_small))
        order = order[np.argsort(lower[order], kind="stable")]
        least = float(min(settled, lower[order].min(initial=np.inf)))
        if show:
            discarded = batch[found.lower >= goal]
            passes.append(Pass(boxes[order], discarded, least, goal))
        boxes, lower, urgency = boxes[order], lower[order], urgency[order]
        if len(boxes) == 0 or examined >= budget or len(stuck) > _LEAST_BATCH:
            return Search(least, examined, least >= goal, Interval.join([stuck, boxes]), passes)
        checkpoint(examined / budget)
        count = _MOST_BATCH // 2
        batch, inherited = _split(boxes[:count], lower[:count], urgency[:count], show)
        boxes, lower, urgency = boxes[count:], lower[count:], urgency[count:]


def _urgency(found: Bounded) -> Array:
    """A mix of the bounder's wishes and the plain lengths, so that every side gets its turn."""
    boxes = found.boxes
    lengths = _shares(boxes.width)
    wishes = lengths if found.urgency is None else _shares(found.urgency)
    room = (boxes.width > 1e-14 * boxes.smallest + 1e-30) & (boxes.smallest < _FARTHEST)
    # Of two endless sides, the one that begins nearer.
    endless = np.where(np.isinf(boxes.width), 2 + 1 / (1 + boxes.smallest), 0)
    return room * (np.maximum(wishes + 0.05 * lengths, 1e-100) + endless)


def _shares(sizes: Array) -> Array:
    sizes = np.nan_to_num(sizes, posinf=1e300)
    return sizes / np.maximum(sizes.max(axis=1, keepdims=True), 1e-300)


def _split(boxes: Interval, lower: Array, urgency: Array, slowly: bool) -> tuple[Interval, Array]:
    """Halve each box, and again while there are too few to be worth a call of NumPy."""
    least = 4 * len(boxes) if slowly and len(boxes) < 16 else _LEAST_BATCH
    while True:
        rows, axes = np.arange(len(boxes)), urgency.argmax(axis=1)
        cuts = _cuts(boxes[rows, axes])
        left, right = boxes.high.copy(), boxes.low.copy()
        left[rows, axes] = right[rows, axes] = cuts
        urgency = urgency.copy()
        urgency[rows, axes] /= 2
        two = boxes.width[rows, axes] > 0
        boxes = Interval.join([Interval(boxes.low, left), Interval(right, boxes.high)[two]])
        lower, urgency = np.r_[lower, lower[two]], np.vstack([urgency, urgency[two]])
        if len(boxes) >= least or not two.any():
            return boxes, lower


def _cuts(sides: Interval) -> Array:
    """The middle or, of a side that spans many orders of magnitude, the middle of those."""
    near, far = np.maximum(sides.smallest, 1), sides.largest
    outwards = np.where(sides.high >= -sides.low, 1, -1)
    leap = outwards * np.minimum(np.sqrt(near * far), near * np.maximum(near, 16) ** 0.5)
    wide = np.where((sides.low < 0) & (sides.high > 0), 0, leap.clip(-HUGE, HUGE))
    return np.where(far > 64 * near, wide, sides.middle)
