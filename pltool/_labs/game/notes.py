"""The problem as it was read, and the game's answers to it."""

from pltool._engine.core.arrays import Array
from pltool._engine.core.text import format_point
from pltool._engine.game.analysis import Analysis
from pltool._engine.problems import Constraint
from pltool._engine.solution.second_opinion import slsqp_can_run
from pltool._engine.solution.solutions import Solution
from pltool._labs.common.lab import Note
from pltool._labs.common.proof import proof_sentence
from pltool._labs.common.prose import constants_sentence, literal, math, table
from pltool._labs.common.statement import goal_markdown
from pltool._labs.game.diagnosis import mixture_gain
from pltool._scene import format_number, indexed

_TITLES = {
    "last": "Last iterate",
    "best": "Best iterate",
    "mixture": "Mixture, weighted by λ₀",
    "shrunk": "Shrunk mixture",
}
ESTIMATES = (
    "The functions are known only by their values, so μ, β and the steps that follow from them are "
    "estimates unless you gave them, and the reference is the best that a local search found."
)
_REGRETS = (
    r"In the panel of regrets, $S_{ij}$ is the mean of $\lambda_j g_i$ over the rounds so far, "
    r"with 0 for $g_0$. So $S_{ij} - S_{jj}$ is what λ would have gained by moving j's weight to i."
)


def game_notes(analysis: Analysis) -> list[Note]:
    return [Note("The problem", _problem(analysis)), Note("The answers", _answers(analysis))]


def _problem(analysis: Analysis) -> str:
    problem = analysis.problem
    parts = [f"{goal_markdown(problem)}."]
    if problem.goal.maximize:
        parts[0] += (
            " Call it g₀. The players minimize −g₀, so read that for g₀ in L and the bounds."
        )
    if not problem.functions.batched:
        parts[0] += f" {ESTIMATES}"
    if problem.constraints:
        parts.append(_constraints(analysis))
        parts.append(_REGRETS)
    if analysis.certified:
        parts.append(f"At the mean λ, the Lagrangian has {constants_sentence(analysis.constants)}")
    if analysis.lambda_step is not None and analysis.drift_cap is not None:
        parts.append(
            f"λ's step η = {format_number(analysis.lambda_step, 3)} caps the drift at "
            f"{format_number(analysis.drift_cap, 3)}. The largest real {math('C_t')} was "
            f"{format_number(analysis.drifts.max(), 3)}."
        )
    return "\n\n".join(parts)


def _constraints(analysis: Analysis) -> str:
    problem = analysis.problem
    columns = {"Subject to": [math(each.latex) for each in problem.constraints]}
    if problem.count - 1 > len(problem.constraints):  # an equality or a chain is several
        names = [indexed("g", row) for row in range(1, problem.count)]
        columns["Drawn as"] = [", ".join(names[rows]) for rows in problem.rows()]
    if problem.proxied:
        columns["θ sees"] = [
            math(each.proxy_latex) if each.proxy_latex else "the same"
            for each in problem.constraints
        ]
    # A multiplier whose pull on θ is lost in rounding is shown as the 0 that it stands for.
    significant = (
        analysis.iterates.multipliers * analysis.iterates.units[1:]
        > 1e-9 * analysis.iterates.units[0]
    )
    if analysis.references.missing_multipliers:
        columns["Multiplier"] = ["none exists"] * len(problem.constraints)
    elif analysis.history.ending == "completed":
        multipliers = problem.per_constraint(analysis.iterates.multipliers * significant)
        columns["Multiplier"] = list(map(format_number, multipliers))
    columns["At the last iterate"] = [
        _state(analysis, rows) + _which_link(analysis, rows, each)
        for rows, each in zip(problem.rows(), problem.constraints, strict=True)
    ]
    return table(list(columns), zip(*columns.values(), strict=True))


def _state(analysis: Analysis, rows: slice) -> str:
    """Of the last iterate, against one constraint as it was written."""
    if analysis.iterates.violated[rows].any():
        return "violated"
    return "active" if analysis.iterates.active[rows].any() else "slack"


def _which_link(analysis: Analysis, rows: slice, constraint: Constraint) -> str:
    concerned = (analysis.iterates.violated | analysis.iterates.active)[rows]
    if constraint.signs != (1, 1) or concerned.sum() != 1:
        return ""
    return ", on the left" if concerned[0] else ", on the right"


def _answers(analysis: Analysis) -> str:
    named = {_TITLES[name]: solution for name, solution in analysis.solutions.named().items()}
    optimum, slsqp = analysis.reference.optimum, analysis.references.slsqp
    if slsqp:
        named["SciPy's SLSQP" + (", on the proxies" if analysis.problem.proxied else "")] = slsqp
    if optimum:
        named["Reference"] = optimum
    sign = analysis.problem.goal.sign
    rows = [
        (
            title,
            format_number(sign * each.objective, 6),
            format_number(each.max_violation, 2),
            _where(each, analysis.problem.start),
        )
        for title, each in named.items()
    ]
    kkt = analysis.iterates.kkt
    residual = (
        f"The last iterate's KKT residual is {format_number(kkt.residual, 2)}: stationarity "
        f"{format_number(kkt.stationarity, 2)}, violation {format_number(kkt.violation, 2)} and "
        f"complementary slackness {format_number(kkt.slackness, 2)}."
    )
    missing = (
        "" if slsqp or not slsqp_can_run(analysis.problem) else " SciPy's SLSQP found no solution."
    )
    answers = table(("", "Objective", "Violation", "Where"), rows)
    proof, value = analysis.references.proof, analysis.references.best_value
    proved = proof and not analysis.problem.proxied and literal(proof_sentence(proof, value, sign))
    return "\n\n".join(
        filter(None, [answers, proved or "", mixture_gain(analysis, 0.01), residual + missing])
    )


def _where(solution: Solution, start: Array) -> str:
    if len(solution.points) == 1:
        return format_point(solution.points[0], origin=start)
    if len(solution.points) > 4:
        mean = solution.weights @ solution.points
        return f"{len(solution.points):,} points, with mean {format_point(mean)}"
    pairs = zip(solution.weights, solution.points, strict=True)
    return "; ".join(
        f"{format_number(weight, 3)} on {format_point(point)}" for weight, point in pairs
    )
