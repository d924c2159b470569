"""What the game should have found, by means that share nothing with its players."""

from collections import deque
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.domains import Domain
from pltool._engine.domains.limits import Limits
from pltool._engine.numerics.search import lowest, promising
from pltool._engine.problems import Problem
from pltool._engine.problems.augmented_descent import augmented_descent
from pltool._engine.proof.optimum import Proof
from pltool._engine.solution.runaway import falls_for_ever
from pltool._engine.solution.shrinking import allowances, best_index, shrink
from pltool._engine.solution.solutions import Solution
from pltool._engine.solution.sqp import sqp_iterates

MOST_DENSE = 100
"""The most variables for a method that keeps a matrix of that size."""
_MOST_ITERATIONS = 100
_MOST_COLUMNS_ADDED = 25
_ZOOMS = (10.0, 1e2, 1e4, 1e6)
"""How many windows wide the search of an unbounded domain gets."""


@dataclass(frozen=True)
class Reference:
    point: Solution | None
    """The best feasible point known. With proxies, the best that meets the proxies."""
    mixture: Solution | None = None
    """The best feasible mixture known. It is sought only where there is no such point."""
    least_violation: float = 0.0
    """Above 0 if every mixture was shown to violate some constraint by at least this much."""
    found_from: Array | None = None
    """The start from which a local search reached the best point."""
    unbounded_below: bool = False
    """Whether the objective was seen to fall for ever among feasible points."""

    @property
    def optimum(self) -> Solution | None:
        return self.point or self.mixture


def known_reference(problem: Problem) -> Reference | None:
    """Of a problem whose optimum has a closed form."""
    return None if problem.optimum is None else Reference(_at(problem, problem.optimum))


def find_reference(problem: Problem, starts: Array, hints: Array, proof: Proof | None) -> Reference:
    """With no proof, it searches from all `starts`, and the best of `hints` and the samples."""
    if known := known_reference(problem):
        return known
    if proof and proof.result == "unbounded":
        return Reference(None, unbounded_below=True)
    if proof and proof.witness and not problem.proxied:
        if proof.result == "optimal":
            return _proved_point(problem, proof.witness.point, starts[0])
        starts = np.vstack([starts, proof.witness.point])
    points, values = _defined(problem, np.concatenate([starts, hints, problem.samples]))
    if len(points) == 0:
        return Reference(None)
    units = problem.units(points[0])
    best = points[best_index(values, units)]
    others = problem.other_starts if problem.functions.batched else problem.other_starts[:1]
    no_point = proof is not None and proof.result == "infeasible"
    if not no_point:
        found = _best_point(problem, np.vstack([problem.start, starts, best, others]))
        if found.point or found.unbounded_below:
            return found
    mixed = _best_mixture(problem, points, units, np.ones(problem.count))
    if not (mixed.mixture or mixed.least_violation) and units.max() > 1e3 * units.min():
        # A conflict between constraints in very different units shows only once they are alike.
        mixed = _best_mixture(problem, points, units, units)
    if no_point and mixed.mixture and not problem.bounded:
        return Reference(None)  # points far enough apart can meet almost anything on average
    if no_point or mixed.mixture is None:
        return mixed
    # If the problem is convex, the mixture's mean is feasible, however far away it is.
    mean = mixed.mixture.weights @ mixed.mixture.points
    found = _best_point(problem, np.vstack([mean, mixed.mixture.points]))
    return found if found.point or found.unbounded_below else mixed


def _proved_point(problem: Problem, witness: Array, start: Array) -> Reference:
    """Among several optima, the one nearest to where the run went is the one to show."""
    proved = _at(problem, problem.domain.project(witness))
    if np.abs(start - witness).max() > 1e-2 * (1 + np.abs(witness).max()):
        other = local_optimum(problem, start)
        if (
            other
            and abs(other.objective - proved.objective) <= 1e-11 * abs(proved.objective) + 1e-20
        ):
            proved = other
    return Reference(proved, found_from=proved.points[0])


def _defined(problem: Problem, points: Array) -> tuple[Array, Array]:
    values = problem.functions.values(points)
    usable = (np.abs(values) < 1e100).all(axis=1)
    return points[usable], values[usable]


def _at(problem: Problem, point: Array) -> Solution:
    return Solution(point[None], np.ones(1), problem.functions.values(point))


def if_feasible(problem: Problem, point: Array) -> Solution | None:
    seen = problem.functions.proxy_values(point)
    usable = np.abs(point).max() < 1e12 and np.isfinite(seen[0])
    met = usable and np.all(seen[1:] <= 10 * allowances(problem.units(point)))
    return _at(problem, point) if met else None


def merit(problem: Problem, solution: Solution) -> float:
    """The objective, with violation priced so that using up the tolerance gains nothing."""
    units = problem.units(solution.points[0])
    return solution.objective + 100 * units[0] * np.maximum(solution.values / units, 0)[1:].sum()


def best_of(problem: Problem, found: list[Solution | None]) -> Solution | None:
    return min(filter(None, found), key=partial(merit, problem), default=None)


def _best_point(problem: Problem, starts: Array) -> Reference:
    starts, _ = _defined(problem, np.unique(starts, axis=0))
    ends = [local_optimum(problem, start) for start in starts]
    solved = best_of(problem, ends)
    unsolved = best_of(problem, [if_feasible(problem, start) for start in starts])
    if solved and unsolved and unsolved.objective > solved.objective - 1e-7 * abs(solved.objective):
        unsolved = None
    point = best_of(problem, [solved, unsolved])
    if point and falls_for_ever(problem, point.points[0]):
        return Reference(None, unbounded_below=True)
    origin = next(
        (at for at, end in zip(starts, ends, strict=True) if solved and end is solved), None
    )
    return Reference(point, found_from=origin)


def local_optimum(problem: Problem, start: Array) -> Solution | None:
    """Where a local search ends, if that meets the constraints as θ sees them."""
    if problem.dimension > MOST_DENSE:
        slopes = problem.slopes_near(start)
        end = augmented_descent(problem.functions, problem.domain, start, slopes, 16, 60)
        return if_feasible(problem, end)
    last = deque(islice(sqp_iterates(problem, start), _MOST_ITERATIONS), maxlen=1)
    return if_feasible(problem, last[0].point) if last else None


@dataclass(frozen=True)
class _Cropped(Limits):
    domain: Domain

    def project(self, points: Array) -> Array:
        """Not the nearest point, but one of the domain that is no farther out than the limits."""
        return self.domain.project(super().project(points))


def _far_and_wide(problem: Problem, points: Array) -> tuple[Domain, Array]:
    """A domain that a search cannot run off, and candidates at every scale of it."""
    if problem.bounded:
        return problem.domain, points
    middle = (problem.window[0] + problem.window[1]) / 2
    rings = [middle + zoom * (problem.samples[::5] - middle) for zoom in _ZOOMS]
    points = np.vstack([points, *map(problem.domain.project, rings)])
    reach = np.full(problem.dimension, np.abs(points).max())
    return _Cropped(-reach, reach, problem.domain), points


def _nothing_beyond(problem: Problem, point: Array, candidates: Array, prices: Array) -> bool:
    """False if the violation still falls past the search's edge, or plateaus hide the way down."""
    here, beyond = problem.functions.values(problem.domain.project(point * [[1], [2]])) @ prices
    # Projection piles candidates up on the domain's boundary, which is no plateau.
    priced = problem.functions.values(np.unique(candidates, axis=0))[:, prices > 0]
    plateaus = (priced == np.median(priced, axis=0)).mean(axis=0) > 0.5
    return not (beyond < 0.999 * here or plateaus.any())


def _best_mixture(problem: Problem, points: Array, units: Array, scales: Array) -> Reference:
    """Column generation: mix the candidates, add the point that the prices favour, and repeat."""
    functions = problem.functions
    domain, points = _far_and_wide(problem, points)
    points, values = _defined(problem, points)
    found = Reference(None)
    for _ in range(_MOST_COLUMNS_ADDED):
        blend = shrink(values / scales, units / scales)
        mixture = Solution.mixing(points[blend.indices], values[blend.indices], blend.weights)
        prices = blend.prices / scales / (blend.prices / scales).sum()
        point, least = lowest(
            lambda at: functions.values(at) @ prices,  # noqa: B023
            partial(functions.gradient, weights=prices),
            domain,
            points if functions.batched else promising(points, values @ prices, 2),
        )
        if blend.feasible:
            found = Reference(None, mixture)
        elif least > max(found.least_violation, 1e-8 * units @ prices):
            # The prices weight the constraints alone, and no point brings their mean below this.
            trusted = problem.bounded or _nothing_beyond(problem, point, points, prices)
            found = Reference(None, least_violation=least) if trusted else found
        settled = least >= mixture.values @ prices - 1e-6 * (np.abs(mixture.values) @ prices)
        added = functions.values(point)
        if settled or not np.all(np.abs(added) < 1e100):
            break
        points, values = np.vstack([points, point]), np.vstack([values, added])
    return found
