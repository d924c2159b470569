"""A problem and its dual at some held multipliers, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, as_vector
from pltool._engine.domains import Bounds
from pltool._engine.duality.analysis import Analysis
from pltool._engine.duality.curves import DualMap, ValueSet
from pltool._engine.duality.dual_function import DualValue
from pltool._engine.duality.dual_optimum import DualOptimum
from pltool._engine.duality.links import Link
from pltool._engine.duality.other_points import OtherPoint
from pltool._engine.duality.primal import KktPoint, Primal, Slater
from pltool._engine.problems import Problem
from pltool._engine.solution.proved import MissingMultipliers

_SWEEP_POINTS = 81


class Sweep(NamedTuple):
    """One multiplier goes through its range while the others are held. A row for each step."""

    multipliers: Array
    values: Array
    points: Array
    """A minimizer of L, or NaN."""
    held: int
    """The row of the held multipliers."""


@dataclass(frozen=True)
class Focus:
    """The curves that belong to one priced constraint."""

    index: int
    sweep: Sweep
    span: tuple[float, float]
    value_set: ValueSet
    optimal_values: Array


@dataclass(frozen=True)
class Findings:
    problem: Problem
    parameters: Mapping[str, float]
    links: list[Link]
    priced: list[Link]
    signs: list[Link]
    convex: bool | None
    missing: MissingMultipliers | None
    primal: Primal
    kkt: KktPoint | None
    others: list[OtherPoint]
    slater: Slater
    dual: DualOptimum
    searched_dual: float
    """q at the best multipliers by a search, as a check on the theorem that gave d*."""
    gap: float
    held: DualValue
    frame: Bounds
    ranges: Bounds
    focus: Focus | None
    """None if there is no constraint."""
    map: DualMap | None

    @classmethod
    def of(cls, analysis: Analysis, multipliers: Array | None, number: int | None) -> "Findings":
        """`number` is that of the link to draw the curves for."""
        relaxation, held = analysis.relaxation, analysis.at(multipliers)
        priced, ranges = relaxation.priced, analysis.ranges(held.multipliers)
        focus = None
        if priced:
            numbers = [link.number for link in priced]
            index = numbers.index(number) if number in numbers else analysis.heaviest
            span, optimal_values = analysis.sensitivity(index)
            values = analysis.value_set(index, as_vector(np.delete(held.multipliers, index)))
            focus = Focus(
                index, _sweep(analysis, held, index, ranges), span, values, optimal_values
            )
        return cls(
            relaxation.problem,
            analysis.parameters,
            relaxation.links,
            priced,
            relaxation.signs,
            relaxation.convex,
            analysis.missing,
            analysis.primal,
            analysis.kkt,
            analysis.others,
            analysis.slater,
            analysis.dual,
            analysis.searched_dual,
            analysis.gap,
            held,
            analysis.function.frame,
            ranges,
            focus,
            analysis.map(*map(as_vector, ranges)) if len(priced) == 2 else None,
        )

    def values(self, points: Array) -> Array:
        """Of the objective and the priced constraints."""
        return self.problem.functions.values(points)[..., [0, *(link.row for link in self.priced)]]

    @property
    def multipliers(self) -> list[float | None]:
        """At the optimum, for each constraint as typed. A chain has the sum of its links'."""
        found = self.kkt.multipliers if self.kkt and self.kkt.stationary else None
        return [
            None if found is None or np.isnan(found[places]).any() else float(found[places].sum())
            for places in self._places
        ]

    @property
    def prices(self) -> list[float | None]:
        """In the user's sense, for each constraint as typed. A chain's right side is its last."""
        rates = [self.price(self.links[places[-1]]) for places in self._places]
        return [None if np.isnan(rate) else rate for rate in rates]

    def price(self, link: Link) -> float:
        rate = self.kkt.prices[link.number - 1] if self.kkt else np.nan
        return float(self.problem.goal.sign * rate + 0.0)

    @property
    def _places(self) -> list[list[int]]:
        return [
            [link.number - 1 for link in self.links if link.constraint == index]
            for index in range(len(self.problem.constraints))
        ]


def _sweep(analysis: Analysis, held: DualValue, index: int, ranges: Bounds) -> Sweep:
    """The held and the best multipliers are among its steps, with the values that are known."""
    known, best = [held], analysis.dual.multipliers
    if best is not None and set(np.flatnonzero(best != held.multipliers)) == {index}:
        known.append(analysis.at(best))
    marked = np.array([each.multipliers[index] for each in known])
    even = np.linspace(ranges[0][index], ranges[1][index], _SWEEP_POINTS)
    apart = np.abs(even[:, None] - marked).min(axis=1) > 1e-3 * (even[1] - even[0])
    steps = np.sort(np.r_[even[apart], marked])
    multipliers = np.tile(held.multipliers, (len(steps), 1))
    multipliers[:, index] = steps
    values, points = analysis.function.search(multipliers)
    rows = np.searchsorted(steps, marked)
    for row, each in zip(rows, known, strict=True):
        values[row], points[row] = each.value, np.nan if each.point is None else each.point
    points[~np.isfinite(values)] = np.nan
    return Sweep(multipliers, values, points, int(rows[0]))
