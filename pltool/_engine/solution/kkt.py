"""How nearly a point and its multipliers meet the Karush–Kuhn–Tucker conditions.

Everything is measured at the point itself, so the verdict does not depend on where a run began.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.lazy import cached_property
from pltool._engine.numerics.polyhedron import nearest_point
from pltool._engine.problems import Problem
from pltool._engine.solution.shrinking import ROUNDING

TOLERANCE = 1e-6
_LARGEST = 1e100


@dataclass(frozen=True)
class Kkt:
    problem: Problem
    point: Array
    values: Array
    multipliers: Array
    nearby: "Kkt | None" = None
    """One that is `close_to` this, whose measurements round its point serve here too."""

    @classmethod
    def at_start(cls, problem: Problem) -> "Kkt":
        values = problem.functions.values(problem.start)
        return cls(problem, problem.start, values, np.zeros(problem.count - 1))

    def without_needless_multipliers(self) -> "Kkt":
        """Where the objective is level no multiplier is needed, and any that is left is noise."""
        if abs(self._jacobian[[0]]).sum() != 0:
            return self
        return replace(self, multipliers=0 * self.multipliers)

    def close_to(self, point: Array, multipliers: Array) -> bool:
        near = np.allclose(point, self.point, rtol=1e-2, atol=1e-2)
        return near and np.allclose(multipliers, self.multipliers, rtol=0.5, atol=0)

    @cached_property
    def _weights(self) -> Array:
        return np.r_[1, self.multipliers]

    @cached_property
    def _jacobian(self) -> Array:
        return self.problem.functions.linearized(self.point)[1]

    @cached_property
    def _gradient(self) -> Array:
        """Of the Lagrangian. A constraint with no multiplier is left out: it may be undefined."""
        rows = np.flatnonzero(self._weights)
        return (self._weights[rows] @ self._jacobian[rows]).clip(-_LARGEST, _LARGEST)

    @property
    def defined(self) -> bool:
        return bool(np.isfinite(self.values).all() and np.isfinite(self._gradient).all())

    @cached_property
    def _step(self) -> float:
        return (
            1e-7 * (1 + float(norm(self.point))) / (float(norm(np.nan_to_num(self._gradient))) or 1)
        )

    @cached_property
    def descent(self) -> Array:
        """A point very slightly downhill on the Lagrangian."""
        return self.problem.domain.project(self.point - self._step * np.nan_to_num(self._gradient))

    @cached_property
    def free_gradient(self) -> Array:
        """The part of ∇g_0 + Σ λ_i ∇g_i that the domain does not hold back."""
        untouched = self.descent == self.point - self._step * self._gradient
        return np.where(untouched, self._gradient, (self.point - self.descent) / self._step)

    @property
    def stationarity(self) -> float:
        return float(norm(self.free_gradient)) if self.defined else np.nan

    @property
    def violation(self) -> float:
        return float(self.values[1:].max(initial=0))

    @property
    def slackness(self) -> float:
        """The largest |λ_i g_i|."""
        return float(np.abs(self.multipliers * self.values[1:]).max(initial=0))

    @property
    def residual(self) -> float:
        return float(np.max([self.stationarity, self.violation, self.slackness]))

    @cached_property
    def units(self) -> Array:
        return self.nearby.units if self.nearby else self.problem.units(self.point)

    @cached_property
    def _excess(self) -> Array:
        """Each |g_i| less its rounding error, with its sign."""
        values = self.values[1:]
        return np.sign(values) * np.maximum(np.abs(values) - ROUNDING * self.units[1:], 0)

    @cached_property
    def violations(self) -> Array:
        """As they stand, but magnified for a constraint in small units."""
        return np.maximum(self._excess, 0) / np.minimum(self.units[1:], 1)

    @property
    def objective_size(self) -> float:
        """What an error in the objective is small beside."""
        return float(min(max(abs(self.values[0]), 1), self.units[0]))

    @cached_property
    def _relative_feasibility(self) -> float:
        slackness = float(np.abs(self.multipliers * self._excess).max(initial=0))
        return max(float(self.violations.max(initial=0)), slackness / self.objective_size)

    @cached_property
    def _terms(self) -> Array:
        """For each coordinate, the size of the terms that should cancel in the gradient."""
        rows = np.flatnonzero(self._weights)
        weights, slopes = self._weights[rows], self._jacobian[rows]
        if len(rows) > 2:
            weights[1:] = _net_multipliers(weights[1:], slopes[1:])
        return (weights @ abs(slopes)).clip(max=_LARGEST)

    @cached_property
    def _curvature(self) -> Array:
        """For each coordinate, how much its slope changes when θ moves by about its own size.

        At a free minimum every term of the gradient vanishes, and only this is left to go by.
        """
        if self.nearby:
            return self.nearby._curvature
        problem, point, reach = self.problem, self.point, 0.1
        shares = np.random.default_rng(0).normal(size=(2, len(point)))
        nudges = reach * np.sign(shares) * (1 + np.tanh(np.abs(shares))) / 2 * (1 + np.abs(point))
        nearby = problem.domain.project(point + np.stack([nudges, -nudges]))
        slopes = [[problem.functions.gradient(at, self._weights) for at in side] for side in nearby]
        changes = np.abs(np.array(slopes) - self._gradient)
        # The gentler side counts, since an exponential is far steeper on the other.
        gentler = np.where(changes > 0, changes, np.inf).min(axis=0)
        return np.where(gentler < np.inf, gentler, 0).max(axis=0) / reach

    def _relative_stationarity(self, sizes: Array) -> float:
        floor = max(1e-6 * float(sizes.max()), 1e-300)
        residual = float((np.abs(self.free_gradient) / np.maximum(sizes, floor)).max())
        return max(residual, self._relative_doubt(sizes))

    def _relative_doubt(self, sizes: Array) -> float:
        return self._doubt / max(float((sizes * self._widths).max()), 1e-300)

    @property
    def _widths(self) -> Array:
        return 1 + np.abs(self.point)

    @cached_property
    def _doubt(self) -> float:
        return float(self._weights @ self.problem.functions.slope_errors(self.point))

    def blurred(self, tolerance: float) -> bool:
        """Whether it is as near a solution as the slopes can tell, and their error is over this."""
        if not (self._doubt > 0 and self.defined and self._relative_feasibility <= TOLERANCE):
            return False
        hidden = bool(np.abs(self.free_gradient * self._widths).max() <= 3 * self._doubt)
        return hidden and self._relative_doubt(self._terms + self._curvature) > tolerance

    @cached_property
    def relative(self) -> float:
        """The worst of the three conditions, each in its own scale."""
        if not self.defined:
            return np.inf
        stationarity = self._relative_stationarity(self._terms)
        if stationarity > self._relative_feasibility:
            stationarity = self._relative_stationarity(self._terms + self._curvature)
        return max(stationarity, self._relative_feasibility)

    def feasible_within(self, tolerance: float) -> bool:
        return bool(np.all(self.violations <= tolerance))

    def within(self, tolerance: float) -> bool:
        """Whether `relative` is at most this, at the cost of as few gradients as will tell."""
        if not (self._relative_feasibility <= tolerance and self.defined):
            return False
        return self._relative_stationarity(self._terms) <= tolerance or self.relative <= tolerance

    def finished(self, tolerance: float) -> bool:
        """Whether no further step is needed, or none could be seen to help."""
        return self.within(tolerance) or self.blurred(tolerance)

    @property
    def active(self) -> NDArray[np.bool_]:
        """For each inequality, whether the point is on or past it, or near it and held back."""
        steepness = np.nan_to_num(self.problem.functions.steepness(self.point), posinf=0)
        pulls = self._weights * steepness
        pulling = pulls[1:] > 1e-2 * max(pulls.sum(), 1e-3 * norm(self._curvature))
        return self.values[1:] / self.units[1:] > np.where(pulling, -1e-2, -1e-4)


def _net_multipliers(multipliers: Array, normals: Array) -> Array:
    """Less what opposite normals, such as an equality's two, spend on each other."""
    # Only equal or opposite rows agree in size, since no whole numbers relate these sines.
    marks = normals @ np.sin(np.arange(1, normals.shape[1] + 1))
    _, first, group = np.unique(np.abs(marks), return_index=True, return_inverse=True)
    net = np.zeros(len(multipliers))
    net[first] = np.abs(np.bincount(group, np.copysign(multipliers, marks)))
    return net


def domain_binds(problem: Problem, point: Array) -> bool:
    """Whether an optimum would move if the domain were the whole space."""
    reach = 1e-6 * (1 + np.abs(point))
    nudges = (reach * np.eye(1, len(point), axis) for axis in range(len(point)))
    if all(problem.domain.contains(point + np.vstack([each, -each])) for each in nudges):
        return False
    values, jacobian = map(np.nan_to_num, problem.functions.linearized(point))
    jacobian, units = jacobian.clip(-_LARGEST, _LARGEST), problem.units(point)
    normals = jacobian[1:][(values > -1e-5 * units)[1:]]
    # The steepest way down that the active constraints allow.
    found = nearest_point(normals, normals @ jacobian[0])
    down = found[0] - jacobian[0] if found else 0 * point
    return bool(norm(down * (1 + np.abs(point))) > 1e-4 * units[0])
