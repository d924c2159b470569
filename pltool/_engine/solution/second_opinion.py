"""SciPy's SLSQP on the same problem, to set beside our answer. No result depends on it."""

from functools import partial
from importlib.util import find_spec

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.domains import Box
from pltool._engine.domains.limits import Limits
from pltool._engine.problems import Problem
from pltool._engine.solution.equalities import equality_rows, inequality_rows
from pltool._engine.solution.reference import MOST_DENSE, best_of, if_feasible
from pltool._engine.solution.solutions import Solution


def slsqp_can_run(problem: Problem) -> bool:
    return problem.dimension <= MOST_DENSE and find_spec("scipy") is not None


def slsqp(problem: Problem, starts: Array) -> Solution | None:
    """The best point at which it ends that meets the constraints as θ sees them."""
    if not slsqp_can_run(problem):
        return None
    return best_of(problem, [_slsqp(problem, start) for start in np.unique(starts, axis=0)])


def _slsqp(problem: Problem, start: Array) -> Solution | None:
    from scipy.optimize import minimize

    functions, domain = problem.functions, problem.domain
    # Near a free minimum the objective's own slope says nothing of its units.
    steepness = np.nan_to_num(functions.steepness(start), posinf=0)
    sizes = np.maximum(steepness, 1e-3 * problem.slopes_near(start))
    equalities, inequalities = equality_rows(problem), inequality_rows(problem)
    if len(equalities) > problem.dimension:  # more than SLSQP accepts as equalities
        equalities, inequalities = equalities[:0], np.arange(1, problem.count)

    def values(point: Array, rows: Integers | int, sign: int = -1) -> Array:
        return sign * (functions.proxy_values(point) / sizes)[rows]

    def slopes(point: Array, rows: Integers | int, sign: int = -1) -> Array:
        return sign * (functions.linearized(point)[1] / sizes[:, None])[rows]

    constraints = [
        {"type": kind, "fun": values, "jac": slopes, "args": (rows,)}
        for kind, rows in (("eq", equalities), ("ineq", inequalities))
        if len(rows)
    ]
    bounds = domain.bounds(problem.dimension)
    if isinstance(domain, Limits):
        bounds = domain.lower, domain.upper
    elif bounds is not None and not isinstance(domain, Box):
        constraints.append({"type": "eq", "fun": domain.equalities})
        constraints.append({"type": "ineq", "fun": lambda point: -domain.inequalities(point)})
    result = minimize(
        partial(values, rows=0, sign=1),
        start,
        jac=partial(slopes, rows=0, sign=1),
        method="SLSQP",
        bounds=None if bounds is None else np.transpose(bounds),
        constraints=constraints,
        options={"ftol": 1e-13, "maxiter": 100},
    )
    return if_feasible(problem, domain.project(result.x))
