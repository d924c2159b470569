"""Numerical searches over a domain, for diagnostics. What they find is estimated, not proved."""

from collections.abc import Callable

import numpy as np

from pltool._engine.core.arrays import Array, all_true, dot, norm
from pltool._engine.core.interruption import checkpoint
from pltool._engine.domains import Bounds, Domain

Map = Callable[[Array], Array]


def window(domain: Domain, landmarks: Array) -> Bounds:
    """Where to look: all of a bounded domain, or else a cube round the origin and the landmarks."""
    bounds = domain.bounds(landmarks.shape[-1])
    if bounds is not None:
        return bounds
    lower = np.minimum(landmarks.min(axis=0), 0)
    upper = np.maximum(landmarks.max(axis=0), 0)
    half_width = max(0.75 * float((upper - lower).max()), 2.0)
    return (lower + upper) / 2 - half_width, (lower + upper) / 2 + half_width


def lattice(bounds: Bounds, side: int) -> Array:
    """A grid with `side` points an axis, of shape (side, …, side, d), with x varying fastest."""
    axes = np.linspace(*bounds, side).T
    nodes = np.empty((*[side] * len(axes), len(axes)))
    for index, axis in enumerate(axes):
        nodes[..., index] = axis.reshape(-1, *[1] * index)
    return nodes


def samples(domain: Domain, bounds: Bounds, side: int = 41) -> Array:
    """About side² points of the domain, its boundary included, and always the same ones."""
    lower, upper = bounds
    dimension = len(lower)
    if dimension <= 2:
        points = lattice(bounds, side ** (3 - dimension)).reshape(-1, dimension)
    else:
        # Draws beyond ±1 are clipped, which puts points on faces and corners too.
        draws = np.random.default_rng(0).uniform(-1, 1, (side**2, dimension))
        draws *= np.geomspace(0.3, 3, side**2)[:, None]
        points = (lower + upper) / 2 + np.clip(draws, -1, 1) * (upper - lower) / 2
    return domain.project(points)


def worst_if_undefined(values: Array) -> Array:
    return np.where(np.isfinite(values), values, np.inf)


def _finite(slopes: Array) -> Array:
    return slopes if all_true(np.isfinite(slopes)) else np.nan_to_num(slopes)


def polish(
    value: Map, gradient: Map, domain: Domain, points: Array, steps: int = 60
) -> tuple[Array, Array]:
    """Descend from every point at once, each with its own spectral step. No value ever rises."""
    values, slopes = worst_if_undefined(value(points)), _finite(gradient(points))
    sizes = 0.1 * (1 + norm(points)) / (norm(slopes) + 1e-100)
    for _ in range(steps):
        checkpoint()
        trials = domain.project(points - sizes[..., None] * slopes)
        moves = trials - points
        if not np.count_nonzero(np.abs(moves) > 1e-11 * (1 + np.abs(points))):
            break
        trial_values = worst_if_undefined(value(trials))
        trial_slopes = _finite(gradient(trials))
        better = trial_values < values
        bend = dot(moves, trial_slopes - slopes)
        spectral = np.divide(dot(moves, moves), bend, out=np.asarray(4 * sizes), where=bend > 0)
        sizes = np.where(better, spectral, sizes / 4)
        values = np.where(better, trial_values, values)
        points = np.where(better[..., None], trials, points)
        slopes = np.where(better[..., None], trial_slopes, slopes)
    return points, values


def promising(points: Array, scores: Array, count: int) -> Array:
    """The lowest-scoring point in each of `count` runs of neighbours, so that they are spread."""
    ranked = worst_if_undefined(scores)
    runs = np.array_split(np.arange(len(points)), min(count, len(points)))
    return points[[run[ranked[run].argmin()] for run in runs]]


def lowest_from(
    value: Map,
    gradient: Map,
    domain: Domain,
    starts: Array,
    steps: int,
    handicaps: Array | float = 0,
) -> tuple[Array, Array]:
    """The best end, and the least value, of descents from each batch of starts (..., k, d)."""
    ends, values = polish(value, gradient, domain, starts, steps)
    winners = (values + handicaps).argmin(axis=-1)[..., None, None]
    return np.take_along_axis(ends, winners, axis=-2)[..., 0, :], values.min(axis=-1)


def lowest(
    value: Map, gradient: Map, domain: Domain, points: Array, starts: int = 12, steps: int = 300
) -> tuple[Array, float]:
    """The least value reached from the best few of the given points, and where."""
    chosen = promising(points, value(points), starts)
    point, least = lowest_from(value, gradient, domain, chosen, steps)
    return point, float(least)


def lowest_without_gradient(score: Map, domain: Domain, points: Array) -> tuple[Array, float]:
    """Like `lowest`, by a pattern search whose reach halves whenever it finds nothing better."""
    dimension = points.shape[-1]
    widths = np.ptp(points, axis=0)
    found = promising(points, score(points), 32 if dimension <= 2 else 6)
    scores = worst_if_undefined(score(found))
    reach = np.full(len(found), 0.03)
    rows = np.arange(len(found))
    shape = 45 if dimension <= 2 else 90, dimension, dimension
    for axes in np.linalg.qr(np.random.default_rng(0).normal(size=shape)).Q:
        checkpoint()
        pattern = np.concatenate([axes, -axes, np.eye(dimension), -np.eye(dimension)]) * widths
        trials = domain.project(found[:, None] + reach[:, None, None] * pattern)
        trial_scores = worst_if_undefined(score(trials))
        best = trial_scores.argmin(axis=1)
        better = trial_scores[rows, best] < scores
        found = np.where(better[:, None], trials[rows, best], found)
        scores = np.where(better, trial_scores[rows, best], scores)
        reach = np.where(better, np.minimum(1.2 * reach, 0.05), reach / 2)
    return found[scores.argmin()], float(scores.min())
