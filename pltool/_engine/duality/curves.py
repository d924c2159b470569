"""Curves and maps for drawing. They come from local searches, and nothing here is proved."""

from dataclasses import dataclass, replace

import numpy as np

from pltool._engine.core.arrays import Array, dot
from pltool._engine.core.interruption import checkpoint
from pltool._engine.domains import Bounds
from pltool._engine.duality.dual_function import DualFunction
from pltool._engine.duality.links import Link
from pltool._engine.numerics.hull import hull_indices
from pltool._engine.numerics.search import lattice, polish, samples, worst_if_undefined
from pltool._engine.problems import Functions, Problem
from pltool._engine.solution.reference import best_of, local_optimum

_MAP_SIDE = 33
_BISECTIONS = 6
_CURVE_POINTS = 241
_EDGE_POINTS = 49
_LEVELS_A_SIDE = 16


@dataclass(frozen=True)
class DualMap:
    """q on a rectangle of two multipliers."""

    bounds: Bounds
    values: Array
    """Of shape (y, x). Beyond `outline` they are only a smooth continuation."""
    outline: Array | None
    """Of the set where q is finite, which is convex. None if that is all of the rectangle."""


def dual_map(function: DualFunction, bounds: Bounds, known: Array) -> DualMap:
    """`known` are multipliers at which q is known to be finite."""
    nodes = lattice(bounds, _MAP_SIDE).reshape(-1, 2)
    values, points = function.search(nodes)
    finite = np.isfinite(values)
    if finite.all():
        return DualMap(bounds, values.reshape(_MAP_SIDE, _MAP_SIDE), None)
    inside = np.vstack([nodes[finite], known])
    if finite.any():
        planes = function.relaxation.values(points[finite])
        values = (np.c_[np.ones(len(nodes)), nodes] @ planes.T).min(axis=1)
        inside = np.vstack([inside, _last_finite(function, inside, nodes[~finite], bounds)])
    elif len(known):
        inside = np.vstack([inside, _along_lines(function, known[0], bounds)])
    outline = inside[hull_indices(inside)] if len(inside) > 1 else inside
    return DualMap(bounds, values.reshape(_MAP_SIDE, _MAP_SIDE), outline)


def _along_lines(function: DualFunction, through: Array, bounds: Bounds) -> Array:
    """Where q is finite only on a line, which a lattice misses: there L is level in a variable."""
    slopes = function.relaxation.jacobian(function.landmarks[0])[1:].T
    ways = np.vstack([np.eye(2), slopes[:, ::-1] * [1, -1]])
    lengths = np.abs(ways / (bounds[1] - bounds[0])).max(axis=1, keepdims=True)
    ways = np.unique((ways / lengths)[(lengths[:, 0] > 0) & (lengths[:, 0] < np.inf)], axis=0)
    trials = (through + np.multiply.outer(np.linspace(-1, 1, _CURVE_POINTS), ways)).reshape(-1, 2)
    trials = trials[np.all((trials >= bounds[0]) & (trials <= bounds[1]), axis=1)]
    return trials[np.isfinite(function.search(trials).values)]


def _last_finite(function: DualFunction, inside: Array, outside: Array, bounds: Bounds) -> Array:
    """Points on the edge of the set where q is finite, between neighbours on either side of it."""
    cell = (bounds[1] - bounds[0]) / (_MAP_SIDE - 1)
    pairs = np.nonzero(np.abs((inside[:, None] - outside) / cell).sum(axis=-1) < 1.01)
    near, far = inside[pairs[0]], outside[pairs[1]]
    for _ in range(_BISECTIONS if len(near) else 0):
        middle = (near + far) / 2
        finite = np.isfinite(function.search(middle).values)[:, None]
        near, far = np.where(finite, middle, near), np.where(finite, far, middle)
    return near


@dataclass(frozen=True)
class ValueSet:
    """The pairs (g_i(θ), L(θ) − λ_i g_i(θ)) over the domain."""

    lower: Array
    """With one variable the set is this curve. Otherwise it is the set's lower edge."""
    upper: Array | None = None


def value_set(
    function: DualFunction, weights: Array, index: int, span: tuple[float, float]
) -> ValueSet:
    """The part in which priced constraint `index` lies in `span`. Its own weight is 0."""
    relaxation, (points, values) = function.relaxation, function.candidates
    if points.shape[1] == 1:
        low, high = function.frame
        line = relaxation.domain.project(np.linspace(2 * low - high, 2 * high - low, _CURVE_POINTS))
        values = relaxation.values(line)
        return ValueSet(np.c_[values[:, 1 + index], values @ weights])

    # Each edge is the extreme of the height at each level of g_i, by the method of multipliers.
    width, sides = span[1] - span[0], np.array([[1.0], [-1.0]])
    levels = np.linspace(span[0] - width / 6, span[1] + width / 6, _EDGE_POINTS)
    size = np.abs(weights) @ function.slopes / function.slopes[1 + index] * width
    stiffness, prices = 40 * size / width**2, np.zeros((2, _EDGE_POINTS))

    def merit(at: Array) -> Array:
        misses = at[..., 1 + index] - levels
        return sides * dot(at, weights) + (prices + stiffness / 2 * misses) * misses

    def slope(at: Array) -> Array:
        found, jacobian = relaxation.problem.functions.linearized(at)
        row = relaxation.rows[1 + index]
        pushes = prices + stiffness * (found[..., row] - levels)
        along = np.vecmat(weights, jacobian[..., relaxation.rows, :])
        gradient = sides[..., None] * along + pushes[..., None] * jacobian[..., row, :]
        return gradient.clip(-1e99, 1e99)

    points, values = points[::3], values[::3]
    for _ in range(3):
        starts = points[worst_if_undefined(merit(values[:, None, None])).argmin(axis=0)]
        ends, _ = polish(
            lambda at: merit(relaxation.values(at)), slope, relaxation.domain, starts, 14
        )
        found = relaxation.values(ends)
        # A search that is stuck may begin again from where its neighbour ended.
        points, values = np.vstack([points, *ends]), np.vstack([values, *found])
        prices = np.nan_to_num(prices + stiffness * (found[..., 1 + index] - levels))
    edges = np.stack([found[..., 1 + index], found @ weights], axis=-1)
    # Where an edge has run off, the set goes on for ever above or below that level.
    endless = sides * (edges[..., 1] - values[0] @ weights) < -20 * size
    edges[..., 0] = np.where(endless, levels, edges[..., 0])
    lower, upper = (edge[np.argsort(edge[:, 0])] for edge in edges)
    return ValueSet(lower, upper)


def span_of(function: DualFunction, index: int) -> tuple[float, float]:
    """The values of a priced constraint that are worth drawing, with 0 among them."""
    relaxation = function.relaxation
    framed = relaxation.values(samples(relaxation.domain, function.frame, 31))[:, 1 + index]
    marked = relaxation.values(function.landmarks)[:, 1 + index]
    framed, marked = (np.r_[0, each[np.abs(each) < 1e30]] for each in (framed, marked))
    least, most = float(framed.min()), float(framed.max())
    marked[np.abs(marked) < 1e-9 * (most - least)] = 0
    reach = max(1.3 * np.abs(marked).max(), min(-least, most)) or (most - least) / 2 or 1.0
    return max(least, -reach), min(most, reach) if most > 0 else reach / 2


class _Shifted(Functions):
    def __init__(self, functions: Functions, shifts: Array) -> None:
        self._functions, self._shifts, self.count = functions, shifts, functions.count

    def values(self, points: Array) -> Array:
        return self._functions.values(points) - self._shifts

    def linearized(self, points: Array) -> tuple[Array, Array]:
        values, jacobian = self._functions.linearized(points)
        return values - self._shifts, jacobian


def optimal_values(
    function: DualFunction, link: Link, span: tuple[float, float], start: Array
) -> Array:
    """Rows (u, p*(u)), where the link is g ≤ u or g = u. NaN where no feasible point was found."""
    problem, (points, _) = function.relaxation.problem, function.candidates
    values = problem.functions.values(points)
    unit = link.signs_among(np.arange(problem.count))
    allowed = 0.02 * (span[1] - span[0]) * np.abs(unit[1:]) * link.equality

    def solved(level: float, near: Array) -> tuple[float, Array]:
        checkpoint()
        shifted: Problem = replace(problem, functions=_Shifted(problem.functions, level * unit))
        vars(shifted)["slopes"] = problem.slopes
        found = [local_optimum(shifted, near)]
        heights = np.where(
            np.all((values - level * unit)[:, 1:] <= allowed, axis=1), values[:, 0], np.inf
        )
        beaten = heights.min() < (found[0].objective if found[0] else np.inf)
        if beaten and not (found[0] and function.relaxation.convex):
            found.append(local_optimum(shifted, points[heights.argmin()]))
        best = best_of(shifted, found)
        return (best.objective, best.points[0]) if best else (np.nan, near)

    value, origin = solved(0, start)
    rows = [(0.0, value)]
    for end in filter(None, span):
        near, last, feasible = origin, 0.0, not np.isnan(value)
        # Close together near 0, where the curve is compared with its tangent.
        for level in end * np.linspace(0, 1, _LEVELS_A_SIDE + 1)[1:] ** 1.5:
            height, near = solved(level, near)
            rows.append((level, height))
            if feasible and np.isnan(height):  # close in on where the problem becomes infeasible
                for _ in range(4):
                    height, near = solved(middle := (last + level) / 2, near)
                    rows.append((middle, height))
                    last, level = (last, middle) if np.isnan(height) else (middle, level)
                break
            last, feasible = level, not np.isnan(height)
            if not (feasible or link.equality or end > 0):
                break
    return np.array(sorted(rows))
