"""A problem as it was read, with its domain: for the page, and for a terminal."""

from pltool._engine.domains import Domain
from pltool._engine.objectives import Objective
from pltool._engine.problems import Problem
from pltool._labs.common.prose import literal, math


def goal_markdown(problem: Problem) -> str:
    goal = problem.goal
    return f"{goal.verb.capitalize()} {math(goal.latex)} over {literal(problem.domain.description)}"


def problem_lines(problem: Problem) -> list[str]:
    lines = [f"{problem.goal.verb} {problem.goal.text}"]
    lines += [f"subject to {constraint.text}" for constraint in problem.constraints]
    return [*lines, f"over {problem.domain.description}"]


def function_lines(objective: Objective, domain: Domain | None) -> list[str]:
    assert domain is not None, "an experiment settles its domain when it is made"
    return [f"minimize {objective.text}", f"over {domain.description}"]
