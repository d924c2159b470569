"""How a game ended, in plain words."""

import numpy as np

from pltool._engine.core.arrays import Array, dot, norm
from pltool._engine.domains import WholeSpace
from pltool._engine.game import SwapRegret
from pltool._engine.game.lambda_players.penalty import Penalty
from pltool._engine.game.pairing import Stepper
from pltool._engine.game.theta_players.best_response import MOST_VARIABLES, BestResponse
from pltool._engine.solution.kkt import TOLERANCE
from pltool._engine.solution.solutions import Solution
from pltool._labs.common.lab import Status
from pltool._labs.common.space import format_point
from pltool._labs.game.analysis import Analysis
from pltool._scene import format_number

_AVOID = "Move the start, or choose a domain that leaves that part out."
_NO_POINT = "No single point is feasible, as far as a search of the domain can tell."
_NO_PROXY_POINT = "No point was found that meets the proxies. Loosen them."
_CLOSE = 1e-4
_ROUNDS_WATCHED = 10


def _no_optimum(analysis: Analysis) -> str:
    goal = analysis.problem.goal
    return (
        f"The objective {'rises' if goal.maximize else 'falls'} for ever among feasible points, so "
        f"there is no {goal.extremum}. Add a constraint, or choose a bounded domain."
    )


def failure(analysis: Analysis) -> str:
    """Why a run stopped early."""
    play = analysis.play
    when = f"In round {len(play.points) + 1:,}"
    if play.ending == "undefined":
        return (
            f"{when} θ reached {format_point(play.last_tried)}, where the problem is undefined. "
            f"{_AVOID}"
        )
    grew = f"{when} θ or its values grew without bound, at {format_point(play.last_tried)}."
    if excess := _excessive_step(analysis):
        return f"{grew} {excess}"
    if analysis.rounds and analysis.reference.unbounded_below:
        return f"{grew} {_no_optimum(analysis)}"
    return (
        f"{grew} Either the steps are too large, or the Lagrangian has no minimum. "
        "Lower the steps, or choose a bounded domain."
    )


def _excessive_step(analysis: Analysis) -> str:
    """A sentence, if θ's step is past 2/β for the loss that it first met or last met."""
    player, problem, play = analysis.match.theta_player, analysis.problem, analysis.play
    if not isinstance(player, Stepper) or player.step is None:
        return ""
    offer = analysis.match.lambda_player.begin(analysis.match.setup).offer()
    weights = [offer.weights]
    if analysis.rounds and play.ending == "completed":
        last = play.effective_weights[-1]
        weights.append(last / last[0] if offer.weights[0] == 1 else last)
    beta = float((np.array(weights) @ problem.curvature.smoothness).max())
    if player.step * beta <= 2 * (1 + 1e-6):
        return ""
    return (
        f"θ's step {format_number(player.step)} exceeds 2/β = {format_number(2 / beta)}, so each "
        "step overshoots by more than it corrects. Lower θ's step."
    )


def _overshoots(analysis: Analysis) -> bool:
    """Whether each of θ's last moves has turned back on the one before, and been no shorter."""
    moves = np.diff(analysis.play.points[-_ROUNDS_WATCHED:], axis=0)
    if len(moves) < 2 or norm(moves[-1]) < TOLERANCE:
        return False
    turning = np.all(dot(moves[1:], moves[:-1]) < 0)
    return bool(turning and norm(moves[-1]) >= 0.999 * norm(moves[(len(moves) - 1) % 2]))


def diagnose(analysis: Analysis) -> tuple[Status, str]:
    if analysis.play.ending != "completed":
        return analysis.play.ending, failure(analysis)
    if analysis.ran_away:
        return (
            "diverged",
            f"θ ran away to {format_point(analysis.play.points[-1])}. {_no_optimum(analysis)}",
        )
    if _overshoots(analysis) and (excess := _excessive_step(analysis)):
        return "diverged", f"θ swings back and forth, and the swings do not shrink. {excess}"
    reference, kkt = analysis.reference, analysis.kkt
    if reference.least_violation > 0 and not analysis.solutions.feasible:
        return "infeasible", _infeasible(analysis)
    if (
        kkt.relative > _CLOSE
        and not np.isfinite(analysis.problem.functions.values(kkt.descent)).all()
    ):
        return "undefined", (
            f"θ is stopped at {format_point(analysis.play.points[-1])}: the way down leads to "
            f"{format_point(kkt.descent)}, where the problem is undefined. {_AVOID}"
        )
    if reference.unbounded_below:
        objective = _value(analysis, analysis.solutions.last.objective)
        reached = (
            f"θ has reached {format_point(analysis.play.points[-1])}, with objective {objective}."
        )
        return "completed", f"{reached} {_no_optimum(analysis)}"
    found = _feasible(analysis) if analysis.solutions.feasible else _short(analysis)
    return "completed", " ".join(filter(None, [growth(analysis), found, binding(analysis)]))


def _infeasible(analysis: Analysis) -> str:
    domain, least = analysis.problem.domain, format_number(analysis.reference.least_violation)
    violates = f"every point and every mixture violates one by at least {least}"
    if isinstance(domain, WholeSpace):
        return f"The constraints contradict each other: {violates}. Loosen or remove a constraint."
    return (
        f"The constraints cannot be met within the domain, {domain.description}: there {violates}. "
        "Widen the domain, or loosen a constraint."
    )


def binding(analysis: Analysis) -> str:
    """A sentence, if the domain is part of the reason for the answer."""
    if not analysis.domain_binds:
        return ""
    domain = analysis.problem.domain.description
    return f"The domain binds: the answer is held at the edge of {domain}."


def growth(analysis: Analysis) -> str:
    """A sentence, if θ's swings get wider and wider."""
    if (widths := swing_widths(analysis.play.points)) is None or not _widens(widths):
        return ""
    return (
        "The run is not converging: θ's swing grows, from a width of "
        f"{format_number(widths[0], 3)} in the first quarter of the rounds to "
        f"{format_number(widths[-1], 3)} in the last."
    )


def _widens(widths: Array) -> bool:
    return bool(widths[-1] > 1.02 * widths[-2] and widths[-1] > 1.05 * widths[:-2].max())


def _short(analysis: Analysis) -> str:
    """On a run that has no feasible mixture, though the problem may."""
    match, reference = analysis.match, analysis.reference
    if reference.point and _arrived(analysis, reference.point.objective):
        last = analysis.solutions.last
        return (
            f"θ nears the optimum of {_value(analysis, reference.point.objective)} from outside: "
            f"the last iterate has objective {_value(analysis, last.objective)}, and violates a "
            f"constraint by {format_number(last.max_violation, 3)}."
        )
    short = (
        "The run has not converged: the best mixture of its rounds still violates a constraint "
        f"by {format_number(analysis.solutions.shrunk.max_violation, 3)}."
    )
    if reference.mixture and analysis.problem.proxied:
        return f"{short} {_NO_PROXY_POINT}"
    if reference.mixture and not isinstance(match.theta_player, BestResponse):
        able = analysis.bounded and analysis.problem.dimension <= MOST_VARIABLES
        return (
            f"{short} {_NO_POINT} A mixture is, but descent does not jump between its points."
            + " Choose best_response against swap_regret." * able
        )
    return f"{short} {_remedy(analysis)}"


def _remedy(analysis: Analysis) -> str:
    if isinstance(analysis.match.lambda_player, Penalty):
        return "A penalty always leaves a violation of order 1/c. Raise it, or choose augmented."
    if analysis.at_radius:
        return "The radius R is too small: λ cannot grow enough to enforce the constraints."
    if growth(analysis):
        return "Lower the steps, or change the players or their order."
    if swing_widths(analysis.play.points) is not None:
        return "θ keeps swinging as widely as before. Lower the steps, or change the players."
    return "Play more rounds, or change the start or the players."


def swing_widths(points: Array) -> Array | None:
    """How far θ ranges in each quarter of a run, if it goes to and fro and does not calm down."""
    if len(points) < 4 * _ROUNDS_WATCHED:
        return None
    quarters = np.array_split(points, 4)
    widths = np.array([norm(np.ptp(quarter, axis=0)) for quarter in quarters])
    half = points[len(points) // 2 :]
    turns = norm(np.diff(half, axis=0)).sum() > 2 * norm(np.ptp(half, axis=0))
    return widths if turns and widths[-1] >= max(0.98 * widths[-2], TOLERANCE) else None


def _feasible(analysis: Analysis) -> str:
    solutions, reference = analysis.solutions, analysis.reference
    objective = solutions.shrunk.objective
    found = f"The shrunk mixture is feasible, with objective {_value(analysis, objective)}"
    if reference.optimum is None:
        return f"{found}."
    optimum = reference.optimum.objective
    shown, margin = _value(analysis, optimum), _margin(analysis, optimum)
    if analysis.problem.proxied:
        if reference.point is None:
            return f"{found}. {_NO_PROXY_POINT}"
        return f"{found}. The best point that meets the proxies has {shown}."
    against = f"{found}, against an optimum of {shown}."
    if reference.point is None:
        unfinished = " The run has not converged." * (objective > optimum + margin)
        return f"{_NO_POINT} {against}{unfinished}"
    if _arrived(analysis, optimum):
        return f"{_answer(analysis, reference.point)} {mixture_gain(analysis, 100)}".strip()
    if gain := mixture_gain(analysis, 1):
        best = f"The best feasible point known is {format_point(reference.point.points[0])}"
        return f"{best}, with {shown}. The last iterate has not settled there. {gain}"
    if objective > optimum + margin:
        if analysis.kkt.within(TOLERANCE):
            return (
                f"{found}, but θ has stopped at a local solution: "
                f"{format_point(reference.point.points[0])} is feasible and has {shown}. "
                "Move the start towards it."
            )
        return f"The run has not converged. {against} {_remedy(analysis)}"
    return f"{against} The last iterate has not converged. {_remedy(analysis)}"


def _answer(analysis: Analysis, best: Solution) -> str:
    """Of a run whose last iterate has reached the best value known."""
    last = analysis.play.points[-1]
    # The reference may have more true digits, but among several optima it may be another one.
    same = norm(best.points[0] - last) <= 1e-2 * (1 + norm(last))
    point = best.points[0] if same and not analysis.kkt.within(1e-9) else last
    return (
        f"The {analysis.problem.goal.extremum} found is {_value(analysis, best.objective)}, at "
        f"{format_point(point, origin=analysis.problem.start)}, and θ has converged to it."
    )


def mixture_gain(analysis: Analysis, least: float) -> str:
    """A sentence, if the shrunk mixture beats every point known by so many margins."""
    best, shrunk = analysis.reference.point, analysis.solutions.shrunk
    if best is None or analysis.problem.proxied or not analysis.solutions.feasible:
        return ""
    if shrunk.objective >= best.objective - least * _margin(analysis, best.objective):
        return ""
    return (
        "The shrunk mixture beats every single point known, with "
        f"{_value(analysis, shrunk.objective)}: it meets the constraints only on average, which "
        "helps because the problem is not convex."
    )


def _arrived(analysis: Analysis, optimum: float) -> bool:
    """Whether the last iterate is close to feasible, and its objective to the optimum."""
    last = analysis.solutions.last
    feasible = np.all(last.values[1:] <= _CLOSE * analysis.units[1:])
    return bool(feasible and abs(last.objective - optimum) <= _margin(analysis, optimum))


def _margin(analysis: Analysis, optimum: float) -> float:
    return _CLOSE * max(abs(optimum), _size(analysis))


def _size(analysis: Analysis) -> float:
    """What the objective is small beside, when the optimum is near 0."""
    near = analysis.problem.slopes_near(analysis.solutions.best.points[0])
    return float(min(near[0], max(analysis.units[0], 1)))


def _value(analysis: Analysis, objective: float) -> str:
    objective *= analysis.problem.goal.sign
    return format_number(objective if abs(objective) > 1e-8 * _size(analysis) else 0.0, 6)


def warnings(analysis: Analysis) -> list[str]:
    found, player = list(analysis.match.notices), analysis.match.lambda_player
    if isinstance(player, SwapRegret) and player.drift is not None:
        widest = analysis.problem.spread.seen
        if 0 < widest <= player.drift:
            found.append(
                f"No step of λ can drift by more than W = {format_number(widest)} here, so the "
                f"cap of {format_number(player.drift)} counts as just under W."
            )
    if not isinstance(analysis.match.theta_player, BestResponse):
        found += [
            f"Constraint {number} has steps in it, and no gradient shows θ where they are. "
            "Give it a smooth proxy."
            for number, constraint in enumerate(analysis.problem.constraints, start=1)
            if constraint.jumps
        ]
    return found
