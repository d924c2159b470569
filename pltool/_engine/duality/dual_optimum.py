"""d*, the greatest value of q: by a theorem where one applies, and otherwise by cutting planes.

Each point θ gives a plane g_0(θ) + λ·g(θ) above q. The highest point under some of them is dual to
the best mixture of their points, so the two close in on d* from both sides.
Source: Kelley, "The Cutting-Plane Method for Solving Convex Programs".
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.duality.dual_function import DualFunction
from pltool._engine.duality.infinite_dual import curves_down, outgrows_the_constraints
from pltool._engine.duality.primal import Primal, Slater
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.linear_program import cheapest_mixture
from pltool._engine.proof.optimum import agree, prove_minimum
from pltool._engine.solution.solutions import Solution

Reason = Literal[
    "weak duality", "curvature", "growth", "slater", "bounded", "saddle", "mixture", "search"
]

_RADII = (1e2, 1e4, 1e6)
"""How large a multiplier may get, where 1 pulls as hard as the objective does."""
_MOST_CUTS = 40
_TOWARDS_THE_PEAK = np.array([1, 0.9, 0.5, 0.1])[:, None]
_ALONG_A_RAY = np.array([1e1, 1e3, 1e6])


@dataclass(frozen=True)
class DualOptimum:
    value: float
    multipliers: Array | None
    """Where it is attained, if anywhere."""
    proved: bool
    reason: Reason
    mixture: Solution | None = None
    """Points that meet the constraints on average, with an objective of d* where p* is above it."""


def solve_dual(
    function: DualFunction, primal: Primal, slater: Slater, multipliers: Array | None
) -> DualOptimum:
    """`multipliers` make the primal optimum a KKT point, if any do."""
    relaxation = function.relaxation
    if primal.value == -np.inf:
        return DualOptimum(-np.inf, None, primal.proved, "weak duality")
    if not relaxation.priced and primal.point is not None:
        return DualOptimum(primal.value, np.empty(0), primal.proved, "saddle")
    if curves_down(relaxation):
        return DualOptimum(-np.inf, None, True, "curvature")
    convex = relaxation.convex and primal.point is not None
    if multipliers is not None:
        if convex:
            reason: Reason = "slater" if slater.holds else "saddle"
            return DualOptimum(primal.value, multipliers, primal.proved, reason)
        if agree((there := function.at(multipliers)).value, primal.value):
            return DualOptimum(primal.value, multipliers, there.proved, "saddle")
    if convex and slater.holds is False and _has_bounded_optimum(relaxation, primal):
        found = None if relaxation.smooth else _by_cutting_planes(function).multipliers
        return DualOptimum(primal.value, found, primal.proved, "bounded")
    if not convex and outgrows_the_constraints(function):
        return DualOptimum(-np.inf, None, True, "growth")
    best = _by_cutting_planes(function)
    if convex and slater.holds and best.multipliers is not None:
        return DualOptimum(primal.value, best.multipliers, primal.proved, "slater")
    if agree(best.value, primal.value):
        return DualOptimum(primal.value, best.multipliers, best.proved, best.reason)
    return best


def _has_bounded_optimum(relaxation: Relaxation, primal: Primal) -> bool:
    """A closed convex problem then has no gap (Rockafellar, "Convex Analysis", theorem 30.4)."""
    if relaxation.model is None or relaxation.model.guards:
        return False
    box = relaxation.model.tightened(primal.value + 1 + abs(primal.value))
    return box is not None and bool(np.isfinite(box.width).all())


def _by_cutting_planes(function: DualFunction) -> DualOptimum:
    planes, reached = _Planes(function), []
    for radius in _RADII:
        multipliers, value, mixture = planes.climb(radius)
        if value == -np.inf:
            if radius == _RADII[-1]:
                return DualOptimum(-np.inf, None, False, "search")
            continue
        reached.append((multipliers, value))
        if np.abs(multipliers / planes.unit_multipliers).max(initial=0) < 0.5 * radius:
            return _confirmed(function, multipliers, value, mixture)
    rises = np.diff([value for _, value in reached])
    if len(rises) == 2 and rises[1] > max(rises[0], 1e-6 * planes.units[0]):
        return DualOptimum(np.inf, None, _rises_for_ever(function, multipliers), "search")
    # At such prices a search may miss the minimum of L, which the prover's witness then shows.
    slack = 1e-3 * planes.units[0]
    if function.at(multipliers).value >= value - slack:
        return DualOptimum(value, None, False, "search")
    free, modest = function.at(0 * multipliers), function.at(reached[0][0])
    best = modest if modest.value > free.value + slack else free
    return DualOptimum(
        best.value, None if best.point is None else best.multipliers, False, "search"
    )


def _confirmed(
    function: DualFunction, multipliers: Array, value: float, mixture: Solution | None
) -> DualOptimum:
    """Proved if the prover's q meets the mixture's objective."""
    pulls = np.abs(multipliers) * function.slopes[1:] / function.slopes[0]
    simple = np.array([float(f"{each:.9g}") for each in multipliers * (pulls > 1e-8)]) + 0.0
    there = function.at(simple)
    if there.value == -np.inf:
        return DualOptimum(value, multipliers, False, "search", mixture)
    met = mixture is not None and agree(there.value, mixture.objective)
    proved = met and there.proved
    return DualOptimum(there.value, simple, proved, "mixture" if proved else "search", mixture)


def _rises_for_ever(function: DualFunction, multipliers: Array) -> bool:
    """It does if q is finite here, and Σ λ_i g_i stays above 0."""
    model = function.relaxation.lagrangian([0, *multipliers / np.abs(multipliers).max()])
    there = function.at(multipliers)
    return bool(model and there.proved and there.value > -np.inf and prove_minimum(model).lower > 0)


class _Planes:
    def __init__(self, function: DualFunction) -> None:
        self._function, self._free = function, function.relaxation.free
        # The searches go through all candidates, and the linear program is quick with few.
        self._points, self._values = (each[::50] for each in function.candidates)
        self.units = function.slopes * float(np.max(function.frame[1] - function.frame[0]))
        self.unit_multipliers = self.units[0] / self.units[1:]
        self._best: Array = np.zeros(len(self._free))
        self._height = self._cut(self._best[None])[0]

    def _cut(self, trials: Array) -> Array:
        """q at each trial, keeping the planes that touch it there."""
        function = self._function
        heights, points = function.search(trials)
        falling = heights == -np.inf
        rays = function.along_rays(points[falling], _ALONG_A_RAY)
        points = np.vstack([points[~falling], *rays])
        values = function.relaxation.values(points)
        usable = (np.abs(values) < 1e100).all(axis=1)
        self._points = np.vstack([self._points, points[usable]])
        self._values = np.vstack([self._values, values[usable]])
        return heights

    def climb(self, radius: float) -> tuple[Array, float, Solution | None]:
        """The best multipliers up to this size, q there, and the best mixture if it is feasible."""
        mixture, last = None, None
        for _ in range(_MOST_CUTS):
            if (found := self._peak(radius)) is None:
                break
            peak, ceiling, mixture = found
            close = ceiling - self._height <= 1e-10 * max(abs(ceiling), 1e-3 * self.units[0])
            if close or np.array_equal(peak, last):  # type: ignore[arg-type]
                break
            # The peak jumps about, so points on the way to it are tried too.
            trials = self._best + _TOWARDS_THE_PEAK * (peak - self._best)
            heights, last = self._cut(trials), peak
            # A plane that was found since may show that the best so far was overrated.
            self._height = min(self._height, float((self._values @ np.r_[1, self._best]).min()))
            if heights.max() > self._height:
                self._best, self._height = trials[heights.argmax()], float(heights.max())
        return self._best, self._height, mixture

    def _peak(self, radius: float) -> tuple[Array, float, Solution | None] | None:
        count, free = len(self._free), self._free
        scaled = self._values / self.units
        # A far point is counted in small portions, so that it cannot swamp the rest.
        portions = 1 / np.maximum(np.abs(scaled).max(axis=1), 1)
        scaled = scaled * portions[:, None]
        loads = np.vstack([scaled[:, 1:].T, -scaled[:, 1:].T[free]])
        # Each constraint may be broken at the price `radius`, which caps its multiplier.
        breaches = len(loads)
        found = cheapest_mixture(
            np.r_[scaled[:, 0], np.full(breaches, radius)],
            np.c_[loads, -np.eye(breaches)],
            np.zeros(breaches),
            np.r_[portions, np.zeros(breaches)],
        )
        if found is None:
            return None
        amounts, prices = found
        peak = prices[:count].copy()
        peak[free] -= prices[count:]
        weights, broken = amounts[: len(portions)] * portions, amounts[len(portions) :].sum()
        used = weights > 0
        mixture = Solution.mixing(self._points[used], self._values[used], weights[used])
        ceiling = mixture.objective + radius * broken * self.units[0]
        return peak * self.unit_multipliers, ceiling, mixture if broken < 1e-12 else None
