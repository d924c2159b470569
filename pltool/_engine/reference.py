"""What the game should have found, by means that share nothing with its players."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize

from pltool._engine.arrays import Array, Integers, norm
from pltool._engine.problems import Problem
from pltool._engine.search import lowest
from pltool._engine.shrinking import shrink
from pltool._engine.solutions import Solution, best_index

_MOST_COLUMNS_ADDED = 25


@dataclass(frozen=True)
class Reference:
    point: Solution | None
    """The best feasible point known."""
    mixture: Solution | None = None
    """The best feasible mixture known. It is sought only where there is no such point."""
    least_violation: float = 0.0
    """Above 0 if every mixture was shown to violate some constraint by at least this much."""

    @property
    def optimum(self) -> Solution | None:
        return self.point or self.mixture


def find_reference(problem: Problem, hints: Array) -> Reference:
    """`hints` are points worth starting from, such as the game's own answers."""
    if problem.optimum is not None:
        return Reference(_at(problem, problem.optimum))
    points = np.concatenate([hints, problem.samples])
    values = problem.functions.values(points)
    defined = np.isfinite(values).all(axis=1)
    points, values = points[defined], values[defined]
    if len(points) == 0:
        return Reference(None)
    starts = [problem.start, *hints[:1], points[best_index(values)]]
    found = [solution for start in starts if (solution := slsqp(problem, start))]
    if found:
        return Reference(min(found, key=lambda solution: solution.objective))
    return _best_mixture(problem, points, values)


def _at(problem: Problem, point: Array) -> Solution:
    return Solution(point[None], np.ones(1), problem.functions.values(point))


def slsqp(problem: Problem, start: Array) -> Solution | None:
    """SciPy's SLSQP on the functions that θ sees, if it ends at a truly feasible point."""
    functions, domain = problem.functions, problem.domain
    sizes = np.nan_to_num(norm(functions.linearized(start)[1]), posinf=0)
    sizes = np.where(sizes > 0, sizes, 1)
    signs = np.array([1, *(sign for written in problem.constraints for sign in written.signs)])
    equalities = np.flatnonzero(signs < 0)
    inequalities = np.setdiff1d(np.arange(1, problem.count), [*equalities, *(equalities - 1)])

    def values(point: Array, rows: Integers | int, sign: int = -1) -> Array:
        return sign * (functions.seen_values(point) / sizes)[rows]

    def slopes(point: Array, rows: Integers | int, sign: int = -1) -> Array:
        return sign * (functions.linearized(point)[1] / sizes[:, None])[rows]

    bounds = domain.bounds(problem.dimension)
    result = minimize(
        partial(values, rows=0, sign=1),
        start,
        jac=partial(slopes, rows=0, sign=1),
        method="SLSQP",
        bounds=None if bounds is None else np.transpose(bounds),
        constraints=[
            {"type": "eq", "fun": values, "jac": slopes, "args": (equalities,)},
            {"type": "ineq", "fun": values, "jac": slopes, "args": (inequalities,)},
            {"type": "eq", "fun": domain.equalities},
            {"type": "ineq", "fun": lambda point: -domain.inequalities(point)},
        ],
        options={"ftol": 1e-13, "maxiter": 100},
    )
    solution = _at(problem, domain.project(result.x))
    usable = np.abs(solution.points).max() < 1e12 and np.isfinite(solution.objective)
    return solution if usable and np.all(solution.values[1:] <= 1e-9 * sizes[1:]) else None


def _best_mixture(problem: Problem, points: Array, values: Array) -> Reference:
    """Column generation: mix the candidates, add the point that the prices favour, and repeat."""
    functions = problem.functions
    for _ in range(_MOST_COLUMNS_ADDED):
        blend = shrink(values)
        mixture = Solution.mixing(points[blend.indices], values[blend.indices], blend.weights)
        prices = blend.prices / blend.prices.sum()
        point, least = lowest(
            lambda at: functions.values(at) @ prices,  # noqa: B023
            partial(functions.gradient, weights=prices),
            problem.domain,
            points,
        )
        found = functions.values(point)
        settled = least >= mixture.values @ prices - 1e-6 * (np.abs(mixture.values) @ prices)
        if settled or not np.all(np.abs(found) < 1e30):
            break
        points, values = np.vstack([points, point]), np.vstack([values, found])
    if blend.feasible:
        return Reference(None, mixture)
    # The prices weight the constraints alone, and no point brings their mean below `least`.
    return Reference(None, None, least if least > 1e-7 * np.median(np.abs(values) @ prices) else 0)
