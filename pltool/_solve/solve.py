"""`pltool.solve`: a local minimum of the user's own functions, spelled as in SciPy."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from pltool._engine.core.arrays import Array
from pltool._engine.solution.solutions import Solutions
from pltool._solve.attempts import Attempt, Methods, Status, is_feasible
from pltool._solve.callables import Callables, read_problem
from pltool._solve.callback import Callback
from pltool._solve.options import Options, refuse_unsupported

_MESSAGES = {
    Status.CONVERGED: "Converged: x meets the KKT conditions. "
    "The search is local, so another x0 may do better.",
    Status.UNFINISHED: "The run has not converged. "
    "Raise options['maxiter'] or tol, or check the derivatives.",
    Status.INFEASIBLE: "The constraints look infeasible: no move from x lowers their violation. "
    "If they are not convex, another x0 may do better.",
    Status.DIVERGED: "The run diverged: x or its values grew without bound. "
    "The problem may have no minimum.",
    Status.UNDEFINED: "The problem or its derivative is undefined at or just beyond x. "
    "Move x0, or add bounds to keep clear of it.",
    Status.BLURRED: "The run has not converged, since rounding in the values hides their slopes "
    "near x. Give the derivatives, leave out any large constant term, or raise tol.",
}
_STOPPED = "The run has not converged, since the callback stopped it."
_MOST_GAMES = 4


def solve(
    objective: Callable[..., Any],
    x0: ArrayLike,
    args: Any = (),
    *,
    gradient: Callable[..., Any] | bool | str | None = None,
    jac: Callable[..., Any] | bool | str | None = None,
    constraints: Any = (),
    bounds: Any = None,
    tol: float | None = None,
    callback: Callable[..., Any] | None = None,
    options: Mapping[str, Any] | None = None,
    **unsupported: Any,
) -> OptimizeResult:
    """Find a local minimum of `objective(x, *args)`, as `scipy.optimize.minimize` would.

    `gradient`, or `jac`, is a function, or True if the objective returns (value, gradient). Left
    out, it is taken by differences. `constraints` are dicts, `LinearConstraint`s or
    `NonlinearConstraint`s, whose Jacobians may be sparse. `bounds` is a `Bounds` or (low, high)
    pairs. `tol` limits the relative KKT residual, `options["maxiter"]` limits the rounds, and
    `callback(x)` or `callback(intermediate_result)` sees each of them.

    Beside SciPy's usual fields, the result has `multipliers` (one for each constraint value),
    `kkt_residual`, `relative_residual` and `mixture`, the best distribution over its points.
    `status` is 0 if converged, 1 if not yet, 2 if infeasible, 3 if diverged and 4 if undefined.
    """
    refuse_unsupported(unsupported)
    settings, listener = Options.read(tol, options), Callback(callback)
    functions, start = read_problem(objective, x0, args, gradient, jac, constraints, bounds)
    methods = Methods(functions, settings, listener)
    with np.errstate(all="ignore"):
        attempts = _attempts(methods, functions.limits.project(start))
        answer = _answer(attempts, settings.tolerance)
        result = _result(functions, attempts, answer)
    if listener.stopped and answer.status == Status.UNFINISHED:
        result.message = _STOPPED
    if settings.display:
        print(_report(result))
    return result


def _attempts(methods: Methods, start: Array) -> list[Attempt]:
    """SQP needs the fewest evaluations. The game copes with more, and can tell why it failed."""
    plan = [methods.game] * _MOST_GAMES
    if methods.functions.small:
        plan = [methods.sqp, methods.game, methods.sqp, *plan[1:]]
    attempts, rounds = [], methods.options.rounds
    for method in plan:
        attempts.append(latest := method(start, rounds))
        start, rounds = latest.resume, rounds - len(latest.points)
        if latest.status == Status.INFEASIBLE and any(is_feasible(a.kkt) for a in attempts[:-1]):
            attempts[-1] = latest._replace(status=Status.UNFINISHED)
        if latest.status != Status.UNFINISHED or rounds == 0 or methods.callback.stopped:
            break
    return attempts


def _answer(attempts: list[Attempt], tolerance: float) -> Attempt:
    """The last attempt or, if that settled nothing, the lowest one that ended feasible."""
    last = attempts[-1]
    if last.status != Status.UNFINISHED:
        return last
    feasible = [each for each in attempts if each.kkt.feasible_within(tolerance)]
    return min(reversed(feasible), key=lambda each: each.kkt.values[0], default=last)


def _result(functions: Callables, attempts: list[Attempt], answer: Attempt) -> OptimizeResult:
    kkt, mixture = answer.kkt, None
    points = np.vstack([each.points for each in attempts])
    if len(points):
        values = np.vstack([each.values for each in attempts])
        shrunk = Solutions.of(points, values, np.ones(len(points)), kkt.units).shrunk
        mixture = OptimizeResult(shrunk.summary())
    return OptimizeResult(
        x=kkt.point,
        fun=float(kkt.values[0]),
        success=answer.status == Status.CONVERGED,
        status=int(Status.UNFINISHED if answer.status == Status.BLURRED else answer.status),
        message=_MESSAGES[answer.status],
        nit=len(points),
        maxcv=kkt.violation,
        multipliers=functions.per_value(kkt.multipliers),
        kkt_residual=kkt.residual,
        relative_residual=kkt.relative,
        mixture=mixture,
        # Last, since the residuals may evaluate the functions.
        nfev=functions.objective.evaluations,
        njev=functions.objective.derivatives,
    )


def _report(result: OptimizeResult) -> str:
    return (
        f"{result.message}\n"
        f"    Current function value: {result.fun}\n"
        f"    Iterations: {result.nit}\n"
        f"    Function evaluations: {result.nfev}\n"
        f"    Gradient evaluations: {result.njev}"
    )
