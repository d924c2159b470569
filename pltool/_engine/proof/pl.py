"""Proving the PL inequality, and star-convexity, for a function with one minimizer.

Near the minimizer the Hessian is at least m > 0, and both follow from that. Everywhere else each is
an inequality A ≥ μ·gap between two terms, which branch and bound proves.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.methods.projected_descent import promised_progress
from pltool._engine.proof.algebra import gradient
from pltool._engine.proof.branching import Bounded, Bounder, branch_and_bound
from pltool._engine.proof.curvature import least_eigenvalues
from pltool._engine.proof.domains import squared_distance, squared_length
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.region import Region
from pltool._engine.proof.tails import box_outside_which
from pltool._engine.proof.terms import ZERO, Term, call, total, variable

_BUDGET = 6_000_000
_STIFFNESS = 100


@dataclass(frozen=True)
class Core:
    """A box round the minimizer, on which the PL ratio is proved to be at least `ratio`."""

    box: Interval
    ratio: float
    floor: float
    """No value in it is lower."""
    error: float
    """How far its minimizer may be from the region's centre. Infinite unless it is convex."""


def sampled_ratios(region: Region, beta: float, points: Array) -> Array:
    slopes, gaps = region.gradient(points), region.value(points) - region.minimum.upper
    moves = region.domain.project(points - slopes / beta) - points
    ratios = promised_progress(slopes, moves, beta) / (2 * gaps)
    return np.where(gaps > 1e-6 * abs(region.minimum.upper) + 1e-100, ratios, np.inf)


def find_core(region: Region, beta: float, wanted: float) -> Core | None:
    """As large a box as keeps a ratio near `wanted`, or near the best that any box has."""
    centre = region.centre
    here = region.enclosure(Interval.point(centre))
    radii = 2.0 ** -np.arange(-3, 40, 0.5)[:, None] * (1 + np.abs(centre))
    boxes = Interval(centre - radii, centre + radii) & region.box
    # A coordinate that is pressed against a wall needs no curvature, so it is lent some.
    push = np.where(centre - region.box.low < region.box.high - centre, 1, -1)
    to_wall = np.minimum(centre - region.box.low, region.box.high - centre)
    held = (
        region.is_box & (to_wall <= 1e-12 * np.abs(centre)) & (push * here.middle[1:] > 1e-6 * beta)
    )
    lent = Interval.point(np.diag(held * _STIFFNESS * beta))
    ratios = np.minimum(
        least_eigenvalues(region.hessian(boxes) + lent), beta * (0.9 if held.any() else 1)
    )
    force = (region.enclosure(boxes)[:, 1:] * Interval.point(push)).low
    pressed = np.all(~held | (boxes.width <= force / ((_STIFFNESS + 1) * beta * 10)), axis=1)
    ratios = np.where(pressed, ratios, -np.inf)
    margin = 1e-6 if region.dimension == 1 else 1.5e-2
    index = int((ratios >= min(wanted, ratios.max() * (1 - margin))).argmax())
    if not (ratio := float(ratios[index])) > 0:
        return None
    slopes = here[1:]
    drops = np.where(held, slopes.largest * to_wall * 2, slopes.largest**2 / ratio)
    floor = float((here[0] - Interval.point(drops).sum()).low)
    if not region.is_box:  # the slope need not vanish on a curved wall
        floor = max(floor, region.minimum.lower)
    error = np.inf if held.any() else 2 * float(np.linalg.norm(slopes.largest)) / ratio
    return Core(boxes[index], ratio, floor, error)


def half_progress(region: Region, beta: float) -> Term | None:
    """D/2, which is ½‖∇f‖² less β²/2 times the squared distance that a step overshoots by."""
    size = 1 / Fraction(beta)
    stepped = [variable(index) - slope * size for index, slope in enumerate(region.slopes)]
    if region.is_box:
        ends = [
            (each * side, end)
            for side, ends in ((-1, -region.box.low), (1, region.box.high))
            for each, end in zip(stepped, ends.tolist(), strict=True)
            if end < np.inf
        ]
        # The box is rounded outwards, so each wall is moved back in.
        beyond = squared_length(
            [call("max", each - Fraction(end - 4e-16 * abs(end)), ZERO) for each, end in ends]
        )
    elif (distance := squared_distance(region.domain, stepped)) is not None:
        beyond = distance
    else:
        return None
    return (squared_length(region.slopes) - beyond / size**2) / 2


class _Ratio(Bounder):
    """Bounds A/gap from below. A box passes only if A > 0 on it, so it holds no other minimum."""

    def __init__(
        self, region: Region, core: Core, above: Term, seen: float, cap: float, needed: float = 0.0
    ) -> None:
        """It aims just under the least ratio `seen`, up to `cap`, or else for what is `needed`."""
        self._region, self._core, self._seen = region, core, seen
        self._cap, self._needed = cap, needed
        pair = above, region.term - Fraction(core.floor)
        self._enclosure = Enclosure(
            [each for term in pair for each in (term, *gradient(term, region.dimension))]
        )
        self.budget = int(np.clip(_BUDGET // len(self._enclosure), 2000, 60_000))
        self._examined = 0

    def goal(self, examined: int) -> float:
        if self._seen <= self._needed:
            return -np.inf
        margin = float(np.interp(examined, [0, 1000, 3000, 6000], [1e-6, 1e-5, 1e-2, 3e-2]))
        margin = max(margin, 1e-3 * (self._region.dimension > 1))
        return float(self._needed or min(self._cap, self._seen * (1 - margin)))

    def bound(self, boxes: Interval) -> Bounded:
        count, size, core = len(boxes), self._region.dimension + 1, self._core
        empty = np.zeros(count, dtype=bool)
        if not self._region.is_box:
            boxes, empty = self._region.model.minimizing_nothing.contracted(boxes)
        self._examined += count
        middles = Interval.point(boxes.middle)
        found = self._enclosure(Interval.join([boxes, middles]))
        above, gaps = found[:, :size], found[:, size:]
        inside = np.all((boxes.low >= core.box.low) & (boxes.high <= core.box.high), axis=1)
        sampled = above.high[count:, 0] / gaps.low[count:, 0]
        usable = ~np.all((middles.low >= core.box.low) & (middles.low <= core.box.high), axis=1)
        usable &= (gaps.low[count:, 0] > 0) & np.all(
            self._region.domain.project(middles.low) == middles.low, axis=1
        )
        self._seen = min(self._seen, float(np.fmin.reduce(sampled[usable], initial=np.inf)))
        target = max(self.goal(self._examined), 0)
        excess, offsets = above - gaps * Interval.point(target), boxes - middles
        least_gap = np.fmax(
            gaps.low[:count, 0], (gaps[count:, 0] + (gaps[:count, 1:] * offsets).sum()).low
        )
        passes = (excess[count:, 0] + (excess[:count, 1:] * offsets).sum()).low > 0
        direct = (above[:count, 0] * gaps[:count, 0].nonnegative().reciprocal()).low
        lower = np.fmax(
            np.where(above.low[:count, 0] > 0, direct, 0), target * (passes & (least_gap >= 0))
        )
        return Bounded(boxes, np.where(inside | empty, np.inf, lower))


def _covered(bounder: _Ratio, root: Interval) -> float:
    return branch_and_bound(bounder, root[None], bounder.budget).lower


def prove_pl(region: Region, core: Core, above: Term, seen: float) -> float:
    """A μ with `above` ≥ μ·gap everywhere, or 0. `seen` is the least ratio that samples found."""
    root, cap, gap = region.box, core.ratio, region.term - Fraction(core.floor)
    if not region.bounded:
        seen = min(seen, cap)
        # Far out the function must also stay above the core, or its minimum might not be attained.
        higher = box_outside_which([gap], root)
        for share in (0.999999, 0.97, 0.5, 0.1):
            if higher and (
                steep := box_outside_which([above - gap * Fraction(share * seen)], root)
            ):
                root, cap = steep | higher, share * seen
                break
        else:
            return 0.0
    return max(min(_covered(_Ratio(region, core, above, seen, cap), root), cap), 0)


def is_star_convex(region: Region, core: Core) -> bool:
    """Whether ⟨∇f, θ − θ*⟩ ≥ gap is proved everywhere."""
    if core.error == np.inf or not region.bounded:
        return False
    pairs = list(enumerate(region.slopes))
    along = total(
        (slope * (variable(index) - Fraction(region.centre[index])), 1) for index, slope in pairs
    )
    doubt = total((call("abs", slope), Fraction(core.error)) for slope in region.slopes)
    bounder = _Ratio(region, core, along - doubt, np.inf, cap=1.0, needed=1.0)
    return _covered(bounder, region.box) >= 1
