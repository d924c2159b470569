"""How a game ended, in plain words."""

from math import isclose

import numpy as np

from pltool._engine.core.ending import Ending, Status
from pltool._engine.core.text import format_point
from pltool._engine.game.analysis import Analysis
from pltool._engine.game.analysis.central_path import CentralPath
from pltool._engine.game.analysis.convergence import (
    closes_in_on,
    ending_of,
    has_converged_to,
    largest_beta,
    limit_point,
    margin,
    mixing_gains,
    recedes,
)
from pltool._engine.game.theta_players.best_response import MOST_VARIABLES
from pltool._engine.solution.kkt import TOLERANCE
from pltool._engine.solution.solutions import Solution
from pltool._labs.common.proof import multipliers_sentence, proof_sentence, unattained_sentence
from pltool._scene import format_number

_NO_PROXY_POINT = "No point was found that meets the proxies. Loosen them."


def _no_optimum(analysis: Analysis) -> str:
    goal, proof = analysis.problem.goal, analysis.references.proof
    if proof and proof.path:
        found = proof_sentence(proof, np.inf, goal.sign)
        if proof.path.nears_a_point:
            return f"{found} Add a constraint that keeps θ away from where that path ends."
    else:
        found = (
            f"The objective {'rose' if goal.maximize else 'fell'} among feasible points as far as "
            f"it was followed, so there may be no {goal.extremum}."
        )
    return f"{found} Add a constraint, or choose a bounded domain."


def _avoid(analysis: Analysis) -> str:
    if analysis.rounds and analysis.references.proved == "unbounded":
        return _no_optimum(analysis)
    return "Move the start, or choose a domain that leaves that part out."


def _no_point(analysis: Analysis) -> str:
    proof = analysis.references.proof
    proved = proof and proof.result == "infeasible"
    return "No single point is feasible." if proved else "No single feasible point was found."


def _optimum(analysis: Analysis, value: float) -> str:
    shown = _value(analysis, value)
    return (
        f"the optimum of {shown}"
        if analysis.references.settled
        else f"the best value known ({shown})"
    )


def diagnose(analysis: Analysis) -> tuple[Status, str]:
    ending = ending_of(analysis)
    return ending.status, _message(analysis, ending)


def _message(analysis: Analysis, ending: Ending) -> str:
    history = analysis.history
    when, where = f"In round {analysis.rounds + 1:,}", format_point(history.last_tried)
    grew = ""
    if history.ending == "diverged":
        grew = f"{when} θ or its values grew without bound, at {where}."
    match ending:
        case Ending.UNBOUNDED:
            return f"{grew or _reached(analysis)} {_no_optimum(analysis)}"
        case Ending.UNDEFINED if history.found_no_interior:
            return _no_interior(analysis)
        case Ending.UNDEFINED:
            return f"{when} θ reached {where}, where the problem is undefined. {_avoid(analysis)}"
        case Ending.OVERSHOT:
            swings = "θ swings back and forth, and the swings do not shrink."
            return f"{grew or swings} {_long_step(analysis)}"
        case Ending.NO_MINIMUM:
            return f"{grew or f'θ ran away to {where}.'} {_no_optimum(analysis)}"
        case Ending.OVERFLOWED if recedes(analysis):
            return _receding(analysis, analysis.references.best_value)
        case Ending.OVERFLOWED:
            return (
                f"{grew} Either the steps are too large, or the Lagrangian has no minimum. "
                "Lower the steps, or choose a bounded domain."
            )
        case Ending.INFEASIBLE if history.found_no_interior:
            verb = "is" if analysis.references.proof else "may be"
            inside = f"So there {verb} no strictly feasible point for the barrier."
            return f"{_infeasible(analysis)} {inside}"
        case Ending.INFEASIBLE:
            return _infeasible(analysis)
        case Ending.BLOCKED:
            beyond = format_point(analysis.iterates.kkt.descent)
            return (
                f"θ is stopped at {where}: the way down leads to {beyond}, where the problem is "
                f"undefined. {_avoid(analysis)}"
            )
        case Ending.COMPLETED:
            return _completed(analysis)


def _no_interior(analysis: Analysis) -> str:
    path = CentralPath.of(analysis)
    finding = (
        "There is no strictly feasible point"
        if path and path.proved_empty
        else "No strictly feasible point was found"
    )
    return (
        f"{finding}, and the barrier is undefined without one. Loosen a constraint, type two "
        "opposite inequalities as one equality, or choose self_scaling."
    )


def _long_step(analysis: Analysis) -> str:
    step = analysis.game.theta_player.constant_step
    assert step is not None
    limit = format_number(2 / largest_beta(analysis))
    estimated = "" if analysis.problem.curvature.origin == "proved" else " That β is an estimate."
    return (
        f"θ's step {format_number(step)} exceeds 2/β = {limit}, so each step overshoots by more "
        f"than it corrects.{estimated} Lower θ's step."
    )


def _reached(analysis: Analysis) -> str:
    objective = _value(analysis, analysis.solutions.last.objective)
    point = format_point(analysis.history.points[-1], origin=analysis.problem.start)
    if analysis.iterates.kkt.within(TOLERANCE) and not analysis.iterates.ran_away:
        # The KKT conditions hold at a saddle or a peak too.
        return f"θ has converged to {objective}, at {point}, which is at best a local solution."
    return f"θ has reached {point}, with objective {objective}."


def _completed(analysis: Analysis) -> str:
    if analysis.reference.unbounded_below:
        return f"{_reached(analysis)} {_no_optimum(analysis)}"
    found = _feasible(analysis) if analysis.solutions.feasible else _short(analysis)
    remarks = _undecided(analysis), _no_multipliers(analysis), binding(analysis)
    return " ".join(filter(None, [_growth(analysis), found, *remarks]))


def _undecided(analysis: Analysis) -> str:
    references, proof = analysis.references, analysis.references.proof
    if proof is None or proof.result != "unknown" or analysis.problem.proxied:
        return ""
    return proof_sentence(proof, references.best_value, analysis.problem.goal.sign)


def _no_multipliers(analysis: Analysis) -> str:
    missing = analysis.references.missing_multipliers
    return multipliers_sentence(analysis.problem, missing) if missing else ""


def _infeasible(analysis: Analysis) -> str:
    domain, least = analysis.problem.domain, analysis.reference.least_violation
    if (proof := analysis.references.proof) and proof.singular:
        return f"{proof_sentence(proof, np.inf)} Loosen a constraint, or widen the domain."
    confined = len(domain.inequalities(analysis.problem.start)) > 0
    there = " there" if confined else ""
    found = f"no point was found{there} that meets them all"
    if proof:
        found = f"it is proved that no point{there} meets them all"
    if least:
        found += f", and the least violation found, by any mixture, is {format_number(least)}"
    if not confined:
        verb = "contradict" if proof else "may contradict"
        return f"The constraints {verb} each other: {found}. Loosen or remove a constraint."
    verb = "cannot be met" if proof else "may be impossible to meet"
    return (
        f"The constraints {verb} within the domain, {domain.description}: {found}. "
        "Widen the domain, or loosen a constraint."
    )


def binding(analysis: Analysis) -> str:
    """A sentence, if the domain is part of the reason for the answer."""
    if not analysis.references.domain_binds:
        return ""
    domain = analysis.problem.domain.description
    return f"The domain binds: the answer is held at the edge of {domain}."


def _growth(analysis: Analysis) -> str:
    """A sentence, if θ's swings get wider and wider."""
    if (widths := analysis.iterates.swing_widths) is None or not analysis.iterates.swing_grows:
        return ""
    return (
        "The run is not converging: θ's swing grows, from a width of "
        f"{format_number(widths[0], 3)} in the first quarter of the rounds to "
        f"{format_number(widths[-1], 3)} in the last."
    )


def _short(analysis: Analysis) -> str:
    """On a run that has no feasible mixture, though the problem may."""
    reference = analysis.reference
    if reference.point and has_converged_to(analysis, reference.point.objective):
        optimum = _optimum(analysis, reference.point.objective)
        return f"θ nears {optimum} from outside: {_last_iterate(analysis)}."
    short = (
        "The run has not converged: the best mixture of its rounds still violates a constraint "
        f"by {format_number(analysis.solutions.shrunk.max_violation, 3)}."
    )
    if reference.mixture and analysis.problem.proxied:
        return f"{short} {_NO_PROXY_POINT}"
    if reference.mixture and not analysis.game.theta_player.minimizes_globally:
        able = analysis.problem.bounded and analysis.problem.dimension <= MOST_VARIABLES
        why = (
            f"{short} {_no_point(analysis)} A mixture is, but descent does not jump between its "
            "points."
        )
        return f"{why} Choose best_response against swap_regret." if able else why
    return f"{short} {_remedy(analysis)}"


def _remedy(analysis: Analysis) -> str:
    if remedy := analysis.game.lambda_player.remedy:
        return remedy
    if analysis.at_radius:
        return "The radius R is too small: λ cannot grow enough to enforce the constraints."
    if analysis.iterates.swing_grows:
        return "Lower the steps, or change the players or their order."
    if analysis.iterates.swing_widths is not None:
        return "θ keeps swinging as widely as before. Lower the steps, or change the players."
    return "Play more rounds, or change the start or the players."


def _feasible(analysis: Analysis) -> str:
    solutions, reference = analysis.solutions, analysis.reference
    objective = solutions.shrunk.objective
    found = f"The shrunk mixture is feasible, with objective {_value(analysis, objective)}"
    if reference.optimum is None:
        return f"{found}."
    optimum = reference.optimum.objective
    shown, close = _value(analysis, optimum), optimum + margin(analysis, optimum)
    if analysis.problem.proxied:
        if reference.point is None:
            return f"{found}. {_NO_PROXY_POINT}"
        return f"{found}. The best point that meets the proxies has {shown}."
    against = f"{found}, against {_optimum(analysis, optimum)}."
    if reference.point is None:
        unfinished = " The run has not converged." if objective > close else ""
        return f"{_no_point(analysis)} {against}{unfinished}"
    if has_converged_to(analysis, optimum):
        return f"{_converged(analysis, reference.point)} {mixture_gain(analysis, 100)}".strip()
    last = analysis.solutions.last.objective
    stuck = last > close and analysis.iterates.kkt.within(TOLERANCE)
    if not stuck and (gain := mixture_gain(analysis, 1)):
        best = f"The best feasible point known is {format_point(reference.point.points[0])}"
        return f"{best}, with objective {shown}. The last iterate has not settled there. {gain}"
    if stuck:
        return _stuck(analysis, reference.point)
    if closes_in_on(analysis, optimum):
        return _closing_in(analysis, optimum)
    if objective <= close:
        return f"{against} The last iterate has not converged. {_remedy(analysis)}"
    if objective - optimum <= 0.01 * abs(optimum):
        return f"{against} That is within 1%, but the run has not converged. {_remedy(analysis)}"
    return f"The run has not converged. {against} {_remedy(analysis)}"


def _stuck(analysis: Analysis, best: Solution) -> str:
    """Of a run that has come to rest short of the best value known."""
    problem, references = analysis.problem, analysis.references
    if proof := references.unattained:
        limit = unattained_sentence(proof, best.objective, problem.goal.sign)
        return f"{_reached(analysis)} {limit}"
    better = f"The global {problem.goal.extremum}" if references.settled else "A better value"
    return (
        f"{_reached(analysis)} {better} is {_value(analysis, best.objective)}, at "
        f"{format_point(best.points[0], origin=problem.start)}. Move the start towards it."
    )


def _closing_in(analysis: Analysis, optimum: float) -> str:
    return (
        f"θ is closing in on {_optimum(analysis, optimum)}, but has not converged yet: "
        f"{_last_iterate(analysis)}. {analysis.game.lambda_player.remedy or 'Play more rounds.'}"
    )


def _last_iterate(analysis: Analysis) -> str:
    last = analysis.solutions.last
    state = "meets every constraint"
    if last.max_violation > 0:
        state = f"violates a constraint by {format_number(last.max_violation, 3)}"
    found = f"the last iterate has objective {_value(analysis, last.objective)}"
    return f"{found}, and {state}" if analysis.problem.count > 1 else found


def _receding(analysis: Analysis, objective: float) -> str:
    point = format_point(analysis.history.points[-1], origin=analysis.problem.start)
    # A limit is only ever approached, so a proof leaves it somewhere between its two bounds.
    if (proof := analysis.references.proof) and analysis.references.settled:
        objective = 0.0 if proof.lower <= 0 <= objective else objective
    return (
        f"The objective nears {_value(analysis, objective)} as θ moves ever farther out, now at "
        f"{point}. It may never get there, and then there is no {analysis.problem.goal.extremum}."
    )


def _converged(analysis: Analysis, best: Solution) -> str:
    """Of a run whose last iterate has reached the best value known."""
    extremum, value = analysis.problem.goal.extremum, _value(analysis, best.objective)
    point = format_point(limit_point(analysis, best), origin=analysis.problem.start)
    if recedes(analysis):
        return _receding(analysis, best.objective)
    if proof := analysis.references.unattained:
        limit = unattained_sentence(proof, best.objective, analysis.problem.goal.sign)
        return f"{limit} θ has come close to that value, at {point}."
    if analysis.references.settled:
        return f"The {extremum} is {value}, at {point}, and θ has converged to it."
    return f"θ has converged to {value}, at {point}, and no better point is known."


def mixture_gain(analysis: Analysis, least: float) -> str:
    """A sentence, if the shrunk mixture beats every point known by so many margins."""
    if not mixing_gains(analysis, least):
        return ""
    return (
        "The shrunk mixture beats every single point known, with "
        f"{_value(analysis, analysis.solutions.shrunk.objective)}: it meets the constraints only "
        "on average, which helps because the problem is not convex."
    )


def _value(analysis: Analysis, objective: float) -> str:
    proof, shown = analysis.references.proof, objective * analysis.problem.goal.sign
    # An optimum that is proved not to be 0 is no rounding error, however small it is.
    is_optimum = (
        proof and proof.lower * proof.upper > 0 and isclose(objective, proof.upper, rel_tol=1e-3)
    )
    tiny = abs(objective) <= 1e-8 * analysis.iterates.objective_size
    return format_number(0.0 if tiny and not is_optimum else shown, 6)
