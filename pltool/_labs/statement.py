"""A problem as it was read, with its domain: for the page, and for a terminal."""

from pltool._engine.problems import Problem
from pltool._labs.prose import literal, math


def goal_markdown(problem: Problem) -> str:
    goal = problem.goal
    return f"{goal.verb.capitalize()} {math(goal.latex)} over {literal(problem.domain.description)}"


def problem_lines(problem: Problem) -> list[str]:
    lines = [f"{problem.goal.verb} {problem.goal.text}"]
    lines += [f"subject to {constraint.text}" for constraint in problem.constraints]
    return [*lines, f"over {problem.domain.description}"]
