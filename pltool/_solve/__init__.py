"""`pltool.solve`: the game on the user's own functions, spelled as in SciPy."""

from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from pltool._engine.arrays import Array
from pltool._engine.errors import FieldError
from pltool._engine.game import Play, Round, play
from pltool._engine.kkt import TOLERANCE, Kkt
from pltool._engine.players import Arena
from pltool._engine.players.protocol import Search
from pltool._engine.players.quasi_newton import QuasiNewton
from pltool._engine.players.self_scaling import SelfScaling
from pltool._engine.problems import Problem
from pltool._engine.shrinking import allowances
from pltool._engine.solutions import Solutions
from pltool._solve.callables import Block, Callables, Limits, numbers

_CONVERGED, _UNFINISHED, _INFEASIBLE, _DIVERGED, _UNDEFINED = range(5)
_MESSAGES = (
    "Converged: x meets the KKT conditions.",
    "The run has not converged. Raise options['maxiter'], or check the derivatives.",
    "The constraints look infeasible: no move from x lowers their violation. "
    "If they are not convex, another x0 may do better.",
    "The run diverged: x or its values grew without bound. The problem may have no minimum.",
    "The problem is undefined at or just beyond x. Move x0, or add bounds to keep clear of it.",
)
_DEFAULT_ROUNDS = 2000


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
    callback: Callable[[Array], Any] | None = None,
    options: Mapping[str, Any] | None = None,
) -> OptimizeResult:
    """Find a local minimum of `objective(x, *args)`, as `scipy.optimize.minimize` would.

    `gradient`, or `jac`, is a function, or True if the objective returns (value, gradient). Left
    out, it is taken by central differences. `constraints` are dicts, `LinearConstraint`s or
    `NonlinearConstraint`s, whose Jacobians may be sparse. `bounds` is a `Bounds` or (low, high)
    pairs. `tol` limits the relative KKT residual, `options["maxiter"]` limits the rounds, and
    `callback(x)` sees each of them.

    Beside SciPy's usual fields, the result has `multipliers` (one for each constraint value),
    `kkt_residual` and `mixture`, the best distribution over the points visited. `status` is 0 if
    converged, 1 if not yet, 2 if infeasible, 3 if diverged and 4 if undefined.
    """
    start = numbers("x0", x0)
    if start.ndim != 1 or not start.size or not np.isfinite(start).all():
        raise FieldError("x0", "give a flat list of finite numbers.")
    if gradient is not None and jac is not None:
        raise FieldError("jac", "it is another name for gradient. Give only one of them.")
    if tol is not None and not (isinstance(tol, Real) and tol > 0):
        raise FieldError("tol", "give a number above 0.")
    limits = Limits.read(bounds, len(start))
    start, args = limits.project(start), args if isinstance(args, tuple) else (args,)
    goal = Block("objective", objective, jac if gradient is None else gradient, args, limits)
    with np.errstate(all="ignore"):
        functions = Callables(goal, constraints, limits, start)
        problem = Problem(functions, limits, start)
        finish = _Finish(problem, tol or 1e-8, callback)
        played = play(
            Arena(problem, _rounds(options)),
            QuasiNewton(steps=10, restart=False),
            SelfScaling(),
            until=finish,
        )
        result = _result(problem, played, finish)
    result.update(multipliers=functions.per_value(result.multipliers), nfev=goal.evaluations)
    return result


def _rounds(options: Mapping[str, Any] | None) -> int:
    for key in (options or {}).keys() - {"maxiter"}:
        raise FieldError("options", f"there is no option {key!r}. The only one is maxiter.")
    rounds = (options or {}).get("maxiter", _DEFAULT_ROUNDS)
    if not isinstance(rounds, Integral) or int(rounds) < 1:
        raise FieldError("options", "maxiter must be a whole number, at least 1.")
    return int(rounds)


class _Finish:
    """Ends the game once it has converged, come to rest, or found the constraints in conflict."""

    def __init__(
        self, problem: Problem, tolerance: float, callback: Callable[[Array], Any] | None
    ) -> None:
        self._problem, self.tolerance, self._callback = problem, tolerance, callback
        self._last_answer: object = None
        self.conflict = False

    def __call__(self, latest: Round) -> bool:
        point, offer, values, answer = latest
        if self._callback:
            try:
                self._callback(point.copy())
            except StopIteration:
                return True
        resting, self._last_answer = answer is self._last_answer, answer
        if not isinstance(answer, Search) or (units := answer.units) is None:
            return False
        felt = offer.felt(values)
        if np.all(values[1:] <= allowances(units)):
            return (
                resting or Kkt.at(self._problem, point, values, felt[1:]).relative < self.tolerance
            )
        # The constraints outweigh the objective beyond measure, and are still not met.
        outweighed = felt[1:] @ values[1:] > 1e6 * max(units[0], self._problem.slopes[0])
        self.conflict = bool(outweighed and np.any(values[1:] > TOLERANCE * units[1:]))
        return resting or self.conflict


def _result(problem: Problem, played: Play, finish: _Finish) -> OptimizeResult:
    point, values, felt = problem.start, None, np.eye(1, problem.count)[0]
    if len(played.points):
        point, values, felt = played.points[-1], played.values[-1], played.felt[-1]
    if values is None:
        values = problem.functions.values(point)
    multipliers = felt[1:] / felt[0]
    kkt = Kkt.at(problem, point, values, multipliers)
    if played.ending != "completed":
        status = _DIVERGED if played.ending == "diverged" else _UNDEFINED
    elif kkt.relative < max(finish.tolerance, TOLERANCE):
        status = _CONVERGED
    elif finish.conflict:
        status = _INFEASIBLE
    else:
        status = (
            _UNFINISHED if np.isfinite(problem.functions.values(kkt.descent)).all() else _UNDEFINED
        )
    mixture = None
    if len(played.points):
        units = problem.units(point)
        shrunk = Solutions.of(played.points, played.values, played.weights[:, 0], units).shrunk
        mixture = OptimizeResult(shrunk.summary())
    return OptimizeResult(
        x=point,
        fun=float(values[0]),
        success=status == _CONVERGED,
        status=status,
        message=_MESSAGES[status],
        nit=len(played.points),
        njev=int(played.calls.sum()),
        maxcv=kkt.violation,
        multipliers=multipliers,
        kkt_residual=kkt.residual,
        mixture=mixture,
    )
