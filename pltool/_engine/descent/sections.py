"""f along one line at each step, with what a method sees there.

Heights are rises from f(θ), as shares of a fall that the step itself sets. So a late step, which
is too short to see among the contours, can be drawn as large as the first.
"""

from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.methods.backtracking import rejected_multiples
from pltool._engine.methods.frank_wolfe import duality_gaps
from pltool._engine.methods.history import DescentHistory
from pltool._engine.methods.newton import model_curvatures
from pltool._engine.methods.subgradient import latest_fans


@dataclass(frozen=True)
class Section:
    """Each array has a row for each step, of points (place, height). It is NaN in rounding."""

    function: Array
    model: Array
    taken: Array
    other: Array
    """The rejected trials, or the level of the minimum."""


def _scaled(run: DescentHistory, unit: Array, *curves: tuple[Array | float, Array]) -> Section:
    unit = np.where(unit > 1e-13 * np.abs(run.values[:-1]) + 1e-200, unit, np.nan)[:, None]
    return Section(*(np.stack(np.broadcast_arrays(x, y / unit), axis=-1) for x, y in curves))


def _rises(run: DescentHistory, moves: Array) -> Array:
    value = run.splitting.smooth.value
    return value(run.origins[:, None] + moves) - value(run.origins)[:, None]


def line_search(run: DescentHistory) -> Section:
    """Against η, as a multiple of the one accepted. The model is the most that a trial may rise."""

    def tried(multiples: Array) -> tuple[Array, Array]:
        sizes, slopes = (run.extras["size"][:, None] * multiples)[..., None], run.gradients[:, None]
        origins = run.origins[:, None]
        moves = run.splitting.prox(origins - sizes * slopes, sizes) - origins
        return _rises(run, moves), dot(slopes + moves / (2 * sizes), moves)

    places, rejected = np.linspace(1e-6, 4.4, 34), rejected_multiples(run)
    (rises, allowed), (rise, limit) = tried(places), tried(np.ones(1))
    curves = (places, rises), (places, allowed), (1.0, rise), (rejected, tried(rejected)[0])
    return _scaled(run, np.abs(limit[:, 0]), *curves)


def quadratic_model(run: DescentHistory) -> Section:
    """Against t, where the full Newton step is 1."""
    moves, taken, places = run.extras["move"], run.extras["share"], np.linspace(-0.4, 2.4, 36)
    slope = dot(run.gradients, moves)
    model = slope[:, None] * places + model_curvatures(run)[:, None] * places**2 / 2
    rises, rise = _rises(run, places[:, None] * moves[:, None]), np.diff(run.values)[:, None]
    curves = (places, rises), (places, model), (taken[:, None], rise), (0.0, 0 * rise)
    return _scaled(run, np.abs(slope) / 2, *curves)


def tangent(run: DescentHistory) -> Section:
    """From θ at 0 to Frank–Wolfe's vertex at 1."""
    places, ends, gaps = np.linspace(0, 1, 25) ** 2, np.arange(2.0), duality_gaps(run)
    rises = _rises(run, places[:, None] * (run.extras["vertex"] - run.origins)[:, None])
    taken = 2 / (run.k[:-1, None] + 2), np.diff(run.values)[:, None]
    floor = ends, -run.gaps[:-1, None]
    return _scaled(run, gaps, (places, rises), (ends, -gaps[:, None] * ends), taken, floor)


def fan(run: DescentHistory) -> Section:
    """Across the last kink, which is at 0. The model is a line for each of some subgradients."""
    kinks, fans = latest_fans(run)
    across = (fans[:, -1] - fans[:, 0]) / norm(fans[:, -1] - fans[:, 0])[:, None]
    across *= np.sign(np.take_along_axis(across, np.abs(across).argmax(axis=1)[:, None], axis=1))
    width, places = 0.1 * norm(run.points - run.points[0]).max(), np.linspace(-1, 1, 21)
    slopes, value = width * dot(fans, across[:, None]), run.properties.objective.value
    rises = (
        value(kinks[:, None] + width * places[:, None] * across[:, None]) - value(kinks)[:, None]
    )
    ends = np.tile([-1, 1, np.nan], slopes.shape[1])
    lines, level = np.repeat(slopes, 3, axis=1) * ends, np.zeros((len(kinks), 1))
    curves = (places, rises), (ends, lines), (0.0, level), (0.0, level)
    return _scaled(run, np.abs(slopes).max(axis=1) + 0 * kinks[:, 0], *curves)
