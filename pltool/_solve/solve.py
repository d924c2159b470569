"""`pltool.solve`: the game on the user's own functions, spelled as in SciPy."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from pltool._engine.core.arrays import Array
from pltool._engine.core.ending import decide_ending
from pltool._engine.game import GameSetup
from pltool._engine.game.lambda_players.self_scaling import SelfScaling
from pltool._engine.game.loop import GameHistory, run_game
from pltool._engine.game.theta_players.quasi_newton import QuasiNewton
from pltool._engine.problems import Problem
from pltool._engine.solution.solutions import Solutions
from pltool._solve.callables import read_problem
from pltool._solve.options import Options, read_callback, refuse_unsupported
from pltool._solve.stopping import StoppingRule, lower_point

_CONVERGED, _UNFINISHED = 0, 1
_CODES = {"completed": _UNFINISHED, "infeasible": 2, "diverged": 3, "undefined": 4}
_MESSAGES = (
    "Converged: x meets the KKT conditions.",
    "The run has not converged. Raise options['maxiter'] or tol, or check the derivatives.",
    "The constraints look infeasible: no move from x lowers their violation. "
    "If they are not convex, another x0 may do better.",
    "The run diverged: x or its values grew without bound. The problem may have no minimum.",
    "The problem or its derivative is undefined at or just beyond x. "
    "Move x0, or add bounds to keep clear of it.",
)
_MOST_ATTEMPTS = 4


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
    out, it is taken by central differences. `constraints` are dicts, `LinearConstraint`s or
    `NonlinearConstraint`s, whose Jacobians may be sparse. `bounds` is a `Bounds` or (low, high)
    pairs. `tol` limits the relative KKT residual, `options["maxiter"]` limits the rounds, and
    `callback(x)` or `callback(intermediate_result)` sees each of them.

    Beside SciPy's usual fields, the result has `multipliers` (one for each constraint value),
    `kkt_residual`, `relative_residual` and `mixture`, the best distribution over its points.
    `status` is 0 if converged, 1 if not yet, 2 if infeasible, 3 if diverged and 4 if undefined.
    """
    refuse_unsupported(unsupported)
    settings, watch = Options.read(tol, options), read_callback(callback)
    functions, start = read_problem(objective, x0, args, gradient, jac, constraints, bounds)
    start = functions.limits.project(start)
    with np.errstate(all="ignore"):
        games: list[GameHistory] = []
        rounds = settings.rounds
        # Each further attempt measures the problem afresh, where the last one ended.
        for _ in range(_MOST_ATTEMPTS):
            problem = Problem(functions, functions.limits, start)
            rule = StoppingRule(problem, settings.aim, watch)
            players = QuasiNewton(steps=10, restart=False), SelfScaling()
            games.append(run_game(GameSetup(problem, rounds), *players, until=rule))
            status, start = _code(games[-1], rule, settings, functions.by_differences)
            rounds -= len(games[-1].points)
            if status != _UNFINISHED or rounds == 0 or rule.stopped:
                break
        result = _result(games, rule, status)
    result.update(
        multipliers=functions.per_value(result.multipliers), nfev=functions.objective.evaluations
    )
    if settings.display:
        print(_report(result))
    return result


def _code(
    game: GameHistory, rule: StoppingRule, settings: Options, by_differences: bool
) -> tuple[int, Array]:
    """How a game ended, and where another should begin."""
    kkt, played = rule.kkt, game.ending == "completed"
    stationary = played and not rule.conflict and kkt.within(settings.tolerance)
    values = kkt.problem.functions.values
    unfinished = played and not (rule.conflict or stationary)
    ending = decide_ending(
        undefined=game.ending == "undefined",
        overflowed=game.ending == "diverged",
        infeasible=rule.conflict,
        blocked=unfinished and not (kkt.defined and np.isfinite(values(kkt.descent)).all()),
    )
    if not (stationary and rule.latest):
        return _CODES[ending.status], kkt.point
    lower = lower_point(kkt, rule.latest.lambda_move, settings.tolerance, by_differences)
    return (_CONVERGED, kkt.point) if lower is None else (_UNFINISHED, lower)


def _result(games: list[GameHistory], rule: StoppingRule, status: int) -> OptimizeResult:
    kkt, mixture = rule.kkt, None
    points = np.vstack([game.points for game in games])
    if len(points):
        values = np.vstack([game.values for game in games])
        shrunk = Solutions.of(points, values, np.ones(len(points)), kkt.units).shrunk
        mixture = OptimizeResult(shrunk.summary())
    return OptimizeResult(
        x=kkt.point,
        fun=float(kkt.values[0]),
        success=status == _CONVERGED,
        status=status,
        message=_MESSAGES[status],
        nit=len(points),
        njev=sum(int(game.calls.sum()) for game in games),
        maxcv=kkt.violation,
        multipliers=kkt.multipliers,
        kkt_residual=kkt.residual,
        relative_residual=kkt.relative,
        mixture=mixture,
    )


def _report(result: OptimizeResult) -> str:
    return (
        f"{result.message}\n"
        f"    Current function value: {result.fun}\n"
        f"    Iterations: {result.nit}\n"
        f"    Function evaluations: {result.nfev}\n"
        f"    Gradient evaluations: {result.njev}"
    )
