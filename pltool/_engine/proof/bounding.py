"""Lower bounds on a model's objective over the feasible points of each of many boxes.

For any multipliers λ ≥ 0, the Lagrangian is at most the objective wherever the constraints hold.
Its mean-value form, L(middle) + ∇L(box)·(box − middle), errs only by the square of a box's width.
"""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.proof.algebra import gradient
from pltool._engine.proof.branching import Bounded
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Flags, Interval
from pltool._engine.proof.model import Model


class LowerBounds:
    def __init__(self, model: Model) -> None:
        self._model = model
        rows = [model.objective, *model.constraints]
        slopes = [each for row in rows for each in gradient(row, model.dimension)]
        self._enclosure, self._count = Enclosure([*rows, *slopes]), len(rows)
        self._inequality = np.arange(len(model.constraints)) < len(model.general)
        self.cost = len(self._enclosure) + 4 * len(slopes)
        """Of one box, in steps."""

    def __call__(
        self, boxes: Interval, ceiling: float, multipliers: Array
    ) -> tuple[Bounded, Array]:
        """Points above `ceiling` are cut away. Also gives the functions' values at the middles."""
        boxes, empty = self._model.contracted(boxes, ceiling)
        count, middles = len(boxes), Interval.point(boxes.middle)
        found = self._enclosure(Interval.join([boxes, middles]))
        slopes = found[:, self._count :].reshape(2 * count, self._count, self._model.dimension)
        ranges, central = found[:count, : self._count], found[count:, : self._count]
        relevant = ~self._inequality | (ranges.high[:, 1:] > 0)
        choices = [np.zeros_like(relevant, dtype=float)]
        if self._count > 1:
            choices += [
                multipliers * relevant,
                self._fitted(boxes, slopes[count:].middle, relevant),
            ]
        weights = Interval.point(
            np.concatenate([np.ones((len(choices), count, 1)), choices], axis=2)
        )
        tilts = (weights[..., None] * slopes[None, :count]).sum(axis=2)
        lower = ((weights * central[None]).sum() + (tilts * (boxes - middles)[None]).sum()).low
        defined = self._model.is_defined(boxes)
        best = np.fmax(ranges.low[:, 0], np.where(defined, np.fmax.reduce(lower), -np.inf))
        violated = self._violated(boxes, central, slopes[:count]) & defined
        urgency = self._urgency(boxes, slopes[:count], relevant)
        boxes = self._slid_downhill(boxes, slopes[:count], relevant, defined)
        # What was cut away for being above the ceiling is no lower than that.
        best = np.where(empty | violated, ceiling, np.minimum(best, ceiling))
        return Bounded(boxes, best, urgency), central.middle

    def _fitted(self, boxes: Interval, jacobians: Array, relevant: Flags) -> Array:
        """For each box, the multipliers that leave the Lagrangian most nearly level in it."""
        at_edge = (boxes.low <= self._model.box.low) | (boxes.high >= self._model.box.high)
        widths = np.nan_to_num(boxes.width, posinf=0) * np.where(at_edge, 1e-2, 1)
        scaled = (jacobians * widths[:, None]).clip(-1e100, 1e100)
        # A smaller slope's square underflows, and its normal would then swamp the ridge.
        lengths = np.sqrt((scaled[:, 1:] ** 2).sum(axis=2)) + 1e-150
        used, ridge = relevant, 1e-10 * np.eye(self._count - 1)
        for _ in range(2):
            normals = scaled[:, 1:] / lengths[..., None] * used[..., None]
            fitted = np.linalg.solve(normals @ normals.mT + ridge, -normals @ scaled[:, 0, :, None])
            used = used & (~self._inequality | (fitted[..., 0] > 0))
        return np.nan_to_num(fitted[..., 0] / lengths * used, posinf=0, neginf=0)

    def _violated(self, boxes: Interval, central: Interval, slopes: Interval) -> Flags:
        if self._count == 1:
            return np.zeros(len(boxes), dtype=bool)
        offsets = boxes - Interval.point(boxes.middle)
        ranges = central[:, 1:] + (slopes[:, 1:] * offsets[:, None]).sum()
        return np.any((ranges.low > 0) | (~self._inequality & (ranges.high < 0)), axis=1)

    def _urgency(self, boxes: Interval, slopes: Interval, relevant: Flags) -> Array:
        smears = np.nan_to_num(
            slopes.largest.clip(max=1e100) * boxes.width.clip(max=1e100)[:, None]
        )
        shares = smears / (smears.sum(axis=2, keepdims=True) + 1e-300)
        return shares[:, 0] + (shares[:, 1:] * relevant[..., None]).sum(axis=1)

    def _slid_downhill(
        self, boxes: Interval, slopes: Interval, relevant: Flags, defined: Flags
    ) -> Interval:
        """Where moving along an axis helps the objective and hurts no constraint, keep one face."""
        matters = np.c_[np.ones(len(boxes), dtype=bool), relevant][..., None]
        either_way = np.r_[False, ~self._inequality][:, None]
        rising, falling = slopes.low >= 0, slopes.high <= 0
        level = rising & falling
        down = np.all(~matters | np.where(either_way, level, rising), axis=1) & defined[:, None]
        up = np.all(~matters | np.where(either_way, level, falling), axis=1) & defined[:, None]
        face = np.where(down & up, boxes.middle, np.where(down, boxes.low, boxes.high))
        return Interval.point(face).where((down | up) & np.isfinite(face), boxes)
