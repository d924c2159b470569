"""A problem and its dual at some held multipliers, as plain data."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, as_vector
from pltool._engine.domains import Bounds
from pltool._engine.duality.analysis import Analysis
from pltool._engine.duality.curves import DualMap, ValueSet
from pltool._engine.duality.dual_function import DualFunction, DualValue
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

    def with_known(self, row: int, known: DualValue) -> "Sweep":
        values, points = self.values.copy(), self.points.copy()
        values[row] = known.value
        points[row] = (
            known.point if known.point is not None and np.isfinite(known.value) else np.nan
        )
        return self._replace(values=values, points=points)

    @property
    def at_held(self) -> DualValue:
        value = float(self.values[self.held])
        point = self.points[self.held] if np.isfinite(value) else None
        return DualValue(self.multipliers[self.held], value, point, False)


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
        """`number` is that of the link to draw the curves for.

        q at the held multipliers may come from a search, like the rest of its curve: see `proved`.
        """
        if multipliers is None:
            multipliers = analysis.usual_multipliers
        relaxation, best = analysis.relaxation, analysis.dual.multipliers
        priced, ranges = relaxation.priced, analysis.ranges(multipliers)
        held = analysis.at_best if best is not None and np.array_equal(multipliers, best) else None
        focus = None
        if priced:
            numbers = [link.number for link in priced]
            index = numbers.index(number) if number in numbers else analysis.heaviest
            span, optimal_values = analysis.sensitivity(index)
            values = analysis.value_set(index, as_vector(np.delete(multipliers, index)))
            sweep = _sweep(analysis, multipliers, index, ranges)
            focus, held = Focus(index, sweep, span, values, optimal_values), held or sweep.at_held
        return cls(
            problem=relaxation.problem,
            parameters=analysis.parameters,
            links=relaxation.links,
            priced=priced,
            signs=relaxation.signs,
            convex=relaxation.convex,
            missing=analysis.missing,
            primal=analysis.primal,
            kkt=analysis.kkt,
            others=analysis.others,
            slater=analysis.slater,
            dual=analysis.dual,
            searched_dual=analysis.searched_dual,
            gap=analysis.gap,
            held=held or analysis.function.at(multipliers),
            frame=analysis.function.frame,
            ranges=ranges,
            focus=focus,
            map=analysis.map(*map(as_vector, ranges)) if len(priced) == 2 else None,
        )

    def proved(self, function: DualFunction) -> "Findings":
        """With q at the held multipliers from the prover, where it can decide."""
        best, focus = self.dual.multipliers, self.focus
        if focus is None or (best is not None and np.array_equal(self.held.multipliers, best)):
            return self
        held = function.at(self.held.multipliers)
        sweep = focus.sweep.with_known(focus.sweep.held, held)
        return replace(self, held=held, focus=replace(focus, sweep=sweep))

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


def _sweep(analysis: Analysis, held: Array, index: int, ranges: Bounds) -> Sweep:
    """The held multipliers are among its steps, and so are the best if it passes through them."""
    best = analysis.dual.multipliers
    passes = best is not None and set(np.flatnonzero(best != held)) <= {index}
    known = analysis.at_best if passes else None
    marked = np.unique([held[index], (known.multipliers if known else held)[index]])
    even = np.linspace(ranges[0][index], ranges[1][index], _SWEEP_POINTS)
    apart = np.abs(even[:, None] - marked).min(axis=1) > 1e-3 * (even[1] - even[0])
    steps = np.sort(np.r_[even[apart], marked])
    multipliers = np.tile(held, (len(steps), 1))
    multipliers[:, index] = steps
    values, points = analysis.function.search(multipliers)
    points[~np.isfinite(values)] = np.nan
    sweep = Sweep(multipliers, values, points, int(steps.searchsorted(held[index])))
    if known is None:
        return sweep
    return sweep.with_known(int(steps.searchsorted(known.multipliers[index])), known)
