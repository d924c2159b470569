"""How a game ended, and how near it came to the reference."""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.ending import Ending, decide_ending
from pltool._engine.game.analysis.quantities import Analysis
from pltool._engine.solution.solutions import Solution

_CLOSE = 1e-4
_LEAST_ROUNDS_FOR_A_TREND = 20


def ending_of(analysis: Analysis) -> Ending:
    iterates, played = analysis.iterates, analysis.rounds > 0
    if analysis.history.ending != "completed":
        overflowed = analysis.history.ending == "diverged"
        return decide_ending(
            proved=analysis.references.proved if played else "unknown",
            undefined=not overflowed,
            overflowed=overflowed,
            step_too_long=overflowed and _step_too_long(analysis),
            falls_for_ever=played and analysis.reference.unbounded_below,
        )
    kkt, values = iterates.kkt, analysis.problem.functions.values
    return decide_ending(
        proved=analysis.references.proved,
        undefined=analysis.history.found_no_interior and not analysis.references.infeasible,
        growing=iterates.overshoots,
        step_too_long=iterates.overshoots and _step_too_long(analysis),
        falls_for_ever=iterates.ran_away and analysis.reference.unbounded_below,
        infeasible=analysis.references.infeasible,
        blocked=kkt.relative > _CLOSE and not np.isfinite(values(kkt.descent)).all(),
    )


def largest_beta(analysis: Analysis) -> float:
    """Of the first loss that θ met and, if it got that far, the last."""
    history = analysis.history
    weights = [history.first_weights]
    if history.ending == "completed":
        last = history.effective_weights[-1]
        weights.append(last / last[0] if history.first_weights[0] == 1 else last)
    return float((np.array(weights) @ analysis.problem.curvature.smoothness).max())


def _step_too_long(analysis: Analysis) -> bool:
    step = analysis.game.theta_player.constant_step
    return step is not None and step * largest_beta(analysis) > 2 * (1 + 1e-6)


def margin(analysis: Analysis, optimum: float) -> float:
    """The difference from an optimal value that is too small to speak of."""
    return _CLOSE * max(abs(optimum), analysis.iterates.objective_size)


def has_converged_to(analysis: Analysis, optimum: float) -> bool:
    """Whether the last iterate is close to feasible, and its objective to the optimum."""
    last = analysis.solutions.last
    feasible = np.all(last.values[1:] <= _CLOSE * analysis.iterates.units[1:])
    return bool(feasible and abs(last.objective - optimum) <= margin(analysis, optimum))


def closes_in_on(analysis: Analysis, optimum: float) -> bool:
    """Whether the worst gap or violation has halved from the third quarter to the last."""
    if analysis.rounds < _LEAST_ROUNDS_FOR_A_TREND:
        return False
    values = analysis.history.values
    errors = np.c_[np.abs(values[:, 0] - optimum), values[:, 1:]] / analysis.iterates.units
    *_, third, last = (quarter.max() for quarter in np.array_split(errors, 4))
    return bool(last < third / 2)


def limit_point(analysis: Analysis, best: Solution) -> Array:
    """The reference may have more true digits, but among several optima it may be another one."""
    last = analysis.history.points[-1]
    same = norm(best.points[0] - last) <= 1e-2 * (1 + norm(last))
    return best.points[0] if same and not analysis.iterates.kkt.within(1e-9) else last


def recedes(analysis: Analysis) -> bool:
    """Whether θ is far out, and twice as far out is feasible and no worse: an infimum, it seems."""
    problem, point = analysis.problem, analysis.history.points[-1]
    if problem.bounded or norm(point) < 10 * (1 + norm(problem.start)):
        return False
    farther = problem.functions.values(problem.domain.project(point + (point - problem.start)))
    return bool(farther[0] < analysis.history.values[-1, 0] and np.all(farther[1:] <= 0))


def mixing_gains(analysis: Analysis, margins: float) -> bool:
    """Whether the shrunk mixture beats every point known by so many margins, by nonconvexity."""
    best, shrunk = analysis.reference.point, analysis.solutions.shrunk
    if best is None or analysis.problem.proxied or not analysis.solutions.feasible:
        return False
    if shrunk.objective >= best.objective - margins * margin(analysis, best.objective):
        return False
    # The violation that counts as none can buy a gain too, so Jensen's inequality must fail.
    at_mean = analysis.problem.functions.values(shrunk.weights @ shrunk.points)
    return not np.all(at_mean <= shrunk.values + 1e-9 * analysis.iterates.units)
