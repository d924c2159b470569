"""The Hock–Schittkowski problems that `optiprofiler` ships, and what a solver makes of each."""

import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
from optiprofiler.problem_libs.s2mpj import s2mpj_load
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint, minimize

_NOT_SHIPPED = {58, 82, 94, 110, 115}
_SLOW_TO_EVALUATE = {88, 89, 90, 91, 92, 105}
NUMBERS = sorted(set(range(1, 120)) - _NOT_SHIPPED - _SLOW_TO_EVALUATE)
slsqp = partial(minimize, method="SLSQP", options={"maxiter": 500, "ftol": 1e-9})


class Outcome(NamedTuple):
    value: float
    violation: float
    evaluations: int
    """Calls of the objective and of its gradient."""
    success: bool

    @property
    def feasible(self):
        return self.violation <= 1e-6

    def matches(self, other):
        """Whether it is feasible, and as low as the other if that is feasible too."""
        as_low = self.value <= other.value + 1e-5 * max(1, abs(other.value))
        return self.feasible and (as_low or not other.feasible)


def _constraints(problem, derivatives):
    if problem.m_linear_ub:
        yield LinearConstraint(problem.aub, -np.inf, problem.bub)
    if problem.m_linear_eq:
        yield LinearConstraint(problem.aeq, problem.beq, problem.beq)
    if problem.m_nonlinear_ub:
        yield NonlinearConstraint(
            problem.cub, -np.inf, 0, problem.jcub if derivatives else "2-point"
        )
    if problem.m_nonlinear_eq:
        yield NonlinearConstraint(problem.ceq, 0, 0, problem.jceq if derivatives else "2-point")


def outcome(solver, number, derivatives):
    problem, calls = s2mpj_load(f"HS{number}"), []

    def counted(function):
        return lambda x: calls.append(x) or function(x)

    with warnings.catch_warnings(action="ignore"):
        found = solver(
            counted(problem.fun),
            problem.x0,
            jac=counted(problem.grad) if derivatives else None,
            constraints=list(_constraints(problem, derivatives)),
            bounds=Bounds(problem.xl, problem.xu),
        )
    return Outcome(problem.fun(found.x), problem.maxcv(found.x), len(calls), bool(found.success))
