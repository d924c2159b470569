"""`pltool.solve`: the game on the user's own functions, spelled as in SciPy."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.game import GameSetup
from pltool._engine.game.lambda_players.self_scaling import SelfScaling
from pltool._engine.game.loop import GameHistory, play
from pltool._engine.game.theta_players.quasi_newton import QuasiNewton
from pltool._engine.problems import Problem
from pltool._engine.solution.solutions import Solutions
from pltool._solve.callables import Block, Callables, numbers, read_bounds
from pltool._solve.options import Options, read_callback, refuse_unsupported
from pltool._solve.verdict import Referee, Status, lower_point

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
    start = numbers("x0", x0)
    if start.ndim != 1 or not start.size or not np.isfinite(start).all():
        raise FieldError("x0", "give a flat list of finite numbers.")
    if gradient is not None and jac is not None:
        raise FieldError("jac", "it is another name for gradient. Give only one of them.")
    limits = read_bounds(bounds, len(start))
    start, args = limits.project(start), args if isinstance(args, tuple) else (args,)
    goal = Block("objective", objective, jac if gradient is None else gradient, args, limits)
    with np.errstate(all="ignore"):
        functions = Callables(goal, constraints, limits, start)
        games: list[GameHistory] = []
        rounds = settings.rounds
        # Each further attempt measures the problem afresh, where the last one ended.
        for _ in range(_MOST_ATTEMPTS):
            problem = Problem(functions, limits, start)
            referee = Referee(problem, settings.aim, watch)
            players = QuasiNewton(steps=10, restart=False), SelfScaling()
            games.append(play(GameSetup(problem, rounds), *players, until=referee))
            status, start = _judge(games[-1], referee, settings, functions.by_differences)
            rounds -= len(games[-1].points)
            if status != Status.UNFINISHED or rounds == 0 or referee.stopped:
                break
        result = _result(games, referee, status)
    result.update(multipliers=functions.per_value(result.multipliers), nfev=goal.evaluations)
    if settings.display:
        print(_report(result))
    return result


def _judge(
    game: GameHistory, referee: Referee, settings: Options, by_differences: bool
) -> tuple[Status, Array]:
    """How a game ended, and where another should begin."""
    kkt = referee.kkt
    if game.ending != "completed" or referee.latest is None:
        return Status.DIVERGED if game.ending == "diverged" else Status.UNDEFINED, kkt.point
    if referee.conflict:
        return Status.INFEASIBLE, kkt.point
    if kkt.within(settings.tolerance):
        lower = lower_point(kkt, referee.latest[1], settings.tolerance, by_differences)
        return (Status.CONVERGED, kkt.point) if lower is None else (Status.UNFINISHED, lower)
    defined = kkt.defined and np.isfinite(kkt.problem.functions.values(kkt.descent)).all()
    return Status.UNFINISHED if defined else Status.UNDEFINED, kkt.point


def _result(games: list[GameHistory], referee: Referee, status: Status) -> OptimizeResult:
    kkt, mixture = referee.kkt, None
    points = np.vstack([game.points for game in games])
    if len(points):
        values = np.vstack([game.values for game in games])
        shrunk = Solutions.of(points, values, np.ones(len(points)), kkt.units).shrunk
        mixture = OptimizeResult(shrunk.summary())
    return OptimizeResult(
        x=kkt.point,
        fun=float(kkt.values[0]),
        success=status == Status.CONVERGED,
        status=int(status),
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
