"""Counting decisions by group and outcome. Every rate is linear in these counts."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.lazy import cached_property

Mask = NDArray[np.bool_]
Measure = Literal["selection", "true_positive", "false_positive"]
"""The share of favourable decisions among all rows, the favourable ones, or the others."""

MEASURES: dict[Measure, tuple[int, int]] = {
    "selection": (1, 1),
    "true_positive": (0, 1),
    "false_positive": (1, 0),
}


def spelled(measure: Measure) -> str:
    return measure.replace("_", "-")


class GroupCounts:
    """In each group column a row falls in one cell: its group, or none, and its outcome.

    A tally has the number of favourable decisions in each cell, on its last axis.
    """

    def __init__(
        self,
        favourable: Mask,
        groups: Integers,
        groups_per_column: Sequence[int],
        weights: Array | None = None,
    ) -> None:
        """`groups` has a column for each group column, in which −1 is no group.

        `weights`, with a mean of 1, say how much each row counts.
        """
        self.favourable, self.groups, self.weights = favourable, groups, weights
        self.groups_per_column = tuple(groups_per_column)
        self._starts = np.cumsum([0, *(2 * (count + 1) for count in groups_per_column)])
        cells = self._starts[:-1] + 2 * (groups + 1) + favourable[:, None]
        self._cells = np.ascontiguousarray(cells.T, dtype=np.intp)
        self.sizes = self.tally(np.ones(len(favourable)))
        self._negatives = self.members("false_positive", 0)[-1]
        self._positives = self.members("true_positive", 0)[-1]

    def __len__(self) -> int:
        return len(self.favourable)

    def split_tally(self, rows: Integers, parts: Integers, count: int) -> Array:
        """The tally of favouring some rows, split by the part, of `count`, that each is in."""
        width, weights = self._starts[-1], None if self.weights is None else self.weights[rows]
        tallies = [
            np.bincount(parts * width + own[rows], weights, count * width) for own in self._cells
        ]
        return np.sum(tallies, axis=0, dtype=float).reshape(count, width)

    def weighted(self, per_row: Mask | Array) -> Array:
        return np.asarray(per_row if self.weights is None else per_row * self.weights)

    def tally(self, decisions: Mask | Array) -> Array:
        """Of decisions, or of their probabilities."""
        decisions = self.weighted(decisions)
        return np.sum([np.bincount(each, decisions, self._starts[-1]) for each in self._cells], 0)

    def quick_tally(self, decisions: Mask) -> Array:
        """The same for decisions alone, several times faster by counting bits."""
        if self.weights is not None:
            return self.tally(decisions)
        return np.bitwise_count(self._packed_cells & _packed(decisions)).sum(axis=1, dtype=float)

    @cached_property
    def _packed_cells(self) -> NDArray[np.uint64]:
        columns = zip(self._cells, pairwise(self._starts), strict=True)
        return np.array([_packed(own == cell) for own, ends in columns for cell in range(*ends)])

    def per_row(self, per_cell: Array) -> Array:
        """The transpose of `tally`: each row's sum over the cells that it is in."""
        return sum((per_cell.take(each) for each in self._cells[1:]), per_cell.take(self._cells[0]))

    def members(self, measure: Measure, column: int) -> Array:
        """The cells that a rate is taken over: a row for each group, and a last for everyone."""
        count = self.groups_per_column[column]
        groups = np.vstack([np.eye(count, count + 1, 1), np.ones(count + 1)])
        members = np.zeros((count + 1, self._starts[-1]))
        own_cells = slice(*self._starts[column : column + 2])
        members[:, own_cells] = np.kron(groups, MEASURES[measure])
        return members

    def counts(self, measure: Measure, column: int) -> Array:
        return self.members(measure, column) @ self.sizes

    def rates(self, tallies: Array, measure: Measure, column: int) -> Array:
        """Of each group and then everyone, on the last axis. NaN where there are no rows."""
        counts = self.counts(measure, column)
        return tallies @ self.members(measure, column).T / np.where(counts > 0, counts, np.nan)

    def error(self, tallies: Array) -> Array:
        mistakes = tallies @ self._negatives + (self.sizes - tallies) @ self._positives
        return mistakes / len(self)


def _packed(mask: Mask) -> NDArray[np.uint64]:
    return np.packbits(np.concatenate([mask, np.zeros(-len(mask) % 64, bool)])).view(np.uint64)


def interval(rates: Array, counts: Array | int) -> tuple[Array, Array]:
    """The 95% score interval. A mixture's chances vary less than decisions, so for it this is wide.

    Source: Wilson, "Probable Inference, the Law of Succession, and Statistical Inference".
    """
    shrinkage = 1.959964**2 / np.maximum(counts, 1)
    middle = (rates + shrinkage / 2) / (1 + shrinkage)
    spread = np.sqrt(np.maximum(shrinkage * rates * (1 - rates) + shrinkage**2 / 4, 0))
    radius = spread / (1 + shrinkage)
    return np.maximum(middle - radius, 0), np.minimum(middle + radius, 1)
