"""Typed problems with known answers, as the prover takes them."""

from pathlib import Path

from pltool._engine.domains import Box, WholeSpace
from pltool._engine.formula import parse_constraint, parse_expression, variable_names
from pltool._engine.proof.model import Model

_LINES = Path(__file__).with_name("textbook.txt").read_text("utf-8").splitlines()
_ROWS = [[cell.strip() for cell in line.split("|")] for line in _LINES if line[0] != "#"]
TEXTBOOK = {name: rest for name, *rest in _ROWS}
_WAVES = " + ".join(f"sin(3x{index} x{(index - 2) % 8 + 1} + x{index})" for index in range(1, 9))
HARD = f"{_WAVES} + (x1 + x3 + x5 + x7)^2/9 + x2 x6/5", (), "-9 9"
"""Eight joined variables, with too many local minima for the budget."""


def parsed(objective, constraints=(), box=""):
    """The expressions g_0, g_1, …, the variables' names and the domain."""
    rows = [parse_expression(objective)]
    for link in (link for text in constraints for link in parse_constraint(text)):
        rows += [link.expression, -link.expression] if link.equality else [link.expression]
    names = variable_names(rows)
    if not box:
        return rows, names, WholeSpace()
    lower, upper = ((float(end),) * len(names) for end in box.split())
    return rows, names, Box(lower=lower, upper=upper)


def textbook(name):
    _, box, objective, constraints = TEXTBOOK[name]
    return parsed(objective, constraints.split(";") if constraints else (), box)


def model(*problem):
    return Model.of(*parsed(*problem))
