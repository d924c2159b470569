"""The part of the space in which a problem's points of interest lie."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains import Bounds
from pltool._engine.domains.limits import Limits
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.search import lattice


def frame_of(relaxation: Relaxation, landmarks: Array) -> Bounds:
    """Round the landmarks, and as much of the feasible set as is near them."""
    low, high = landmarks.min(axis=0), landmarks.max(axis=0)
    size = max(float((high - low).max()), float(np.abs(landmarks).max())) or 1.0
    bounds = relaxation.problem.domain.bounds(len(low))
    if bounds and 0 < (bounds[1] - bounds[0]).min() <= (bounds[1] - bounds[0]).max() <= 8 * size:
        return bounds
    ends = _feasible_ends(relaxation, landmarks[0], size)
    near = np.abs(ends - landmarks[0]) <= 10 * size
    beyond = size * (0.3 if len(low) == 1 else 0.8)
    low = np.where(near[0], np.minimum(low, ends[0]), low - beyond)
    high = np.where(near[1], np.maximum(high, ends[1]), high + beyond)
    widest = float((high - low).max())
    widest = widest if widest > 1e-3 * size else 2 * size
    # The narrower sides grow, so that the picture can keep its angles true.
    half = np.maximum(high - low, 0.8 * widest) / 2 + 0.2 * widest
    low, high = (low + high) / 2 - half, (low + high) / 2 + half
    if isinstance(domain := relaxation.domain, Limits) and not bounds:
        # Little of it should lie where L is not taken, as below an axis.
        wasted = np.maximum(domain.lower - 0.07 * widest - low, 0)
        low, high = low + wasted, high + wasted * (half < half.max())
    return low, high


def is_worth_framing(relaxation: Relaxation, frame: Bounds, centre: Array, free: Array) -> bool:
    """Whether to widen the frame to the objective's own minimum, `free`.

    Round an unbounded feasible set the frame's size is only a guess, so it gives way to a true
    well, though not to a slope that merely levels off.
    """
    distance, width = np.abs(free - centre).max(), (frame[1] - frame[0]).max()
    if distance < 5 * width:
        return True
    size = float(np.abs(centre).max()) or 1.0
    if distance > 1e4 * width or np.isfinite(_feasible_ends(relaxation, centre, size)).all():
        return False
    near, bottom, beyond = relaxation.values(np.array([centre, free, 2 * free - centre]))[:, 0]
    return bool(beyond - bottom > 0.01 * (near - bottom) > 0)


def _feasible_ends(relaxation: Relaxation, middle: Array, size: float) -> Array:
    """The least and the most of each coordinate, or ∞. A lone point's constraints are shown."""
    box = relaxation.model and relaxation.model.tightened()
    ends = np.array([box.low, box.high]) if box else np.full((2, len(middle)), np.inf)
    if len(middle) > 2:
        return ends
    reach = 4 * size
    points = lattice((middle - reach, middle + reach), 81).reshape(-1, len(middle))
    met = relaxation.problem.functions.values(points)[:, 1:] <= 0
    whole = met.all(axis=1)
    inside = points[
        whole
        if whole.sum() > 1
        else met[:, [each.row - 1 for each in relaxation.links]].any(axis=1)
    ]
    if len(inside) > 1 and np.abs(inside - middle).max() < 0.99 * reach:
        return np.array([inside.min(axis=0), inside.max(axis=0)])
    return ends
