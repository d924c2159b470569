"""The problem as it was read, and the game's answers to it."""

from pltool._engine.solutions import Solution
from pltool._labs.game.match import Analysis
from pltool._labs.lab import Note
from pltool._labs.prose import constants_sentence, math, table
from pltool._labs.space import written
from pltool._scene import figure

_TITLES = {
    "last": "Last iterate",
    "best": "Best iterate",
    "mixture": "Mixture, weighted by λ₀",
    "shrunk": "Shrunk mixture",
}


def game_notes(analysis: Analysis) -> list[Note]:
    return [Note("The problem", _problem(analysis)), Note("The answers", _answers(analysis))]


def _problem(analysis: Analysis) -> str:
    problem = analysis.problem
    parts = [f"Minimize {math(problem.objective_latex)}"]
    if problem.constraints:
        multipliers = problem.per_constraint(analysis.multipliers)
        rows = [
            (math(constraint.latex), figure(multiplier))
            for constraint, multiplier in zip(problem.constraints, multipliers, strict=True)
        ]
        parts.append(table(("Subject to", "Multiplier"), rows))
    if analysis.certified:
        parts.append(f"At the mean λ, the Lagrangian has {constants_sentence(analysis.constants)}")
    if analysis.step is not None and analysis.drift_cap is not None:
        parts.append(
            f"λ's step η = {figure(analysis.step, 3)} caps the drift at "
            f"{figure(analysis.drift_cap, 3)}. The largest real {math('C_t')} was "
            f"{figure(analysis.drifts.max(), 3)}."
        )
    return "\n\n".join(parts)


def _answers(analysis: Analysis) -> str:
    named = {_TITLES[name]: solution for name, solution in analysis.solutions.named().items()}
    if (optimum := analysis.reference.optimum) is not None:
        named["Reference"] = optimum
    rows = [
        (title, figure(each.objective, 6), figure(each.max_violation, 2), _where(each))
        for title, each in named.items()
    ]
    return table(("", "Objective", "Violation", "Where"), rows)


def _where(solution: Solution) -> str:
    if len(solution.points) == 1:
        return written(solution.points[0])
    if len(solution.points) > 4:
        mean = solution.weights @ solution.points
        return f"{len(solution.points):,} points, with mean {written(mean)}"
    pairs = zip(solution.weights, solution.points, strict=True)
    return "; ".join(f"{figure(weight, 3)} on {written(point)}" for weight, point in pairs)
