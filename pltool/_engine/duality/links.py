"""The links of the constraints, which have a multiplier each.

`x + y = 1` is one link, and the chain `0 <= x <= 1` is two.
"""

import re
from dataclasses import dataclass

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.problems import Problem, TypedProblem
from pltool._engine.problems.statement import Statement

_SENSE = re.compile(" ([<>]?=) ")


@dataclass(frozen=True)
class Link:
    number: int
    """From 1, in the order of typing."""
    row: int
    """Among the problem's g_0, …, g_m. An equality's negative is the next row."""
    constraint: int
    """Among the constraints as typed."""
    latex: str
    text: str

    @property
    def right_side(self) -> str:
        return _SENSE.split(self.text)[2]

    @property
    def equality(self) -> bool:
        return _SENSE.split(self.text)[1] == "="

    @property
    def relaxes(self) -> int:
        """1 if raising the right side by u turns g ≤ 0 into g ≤ u, and −1 if into g ≤ −u."""
        return -1 if _SENSE.split(self.text)[1] == ">=" else 1

    def signs_among(self, rows: Integers) -> Array:
        """1 for its own row, −1 for an equality's negative, and 0 for the rest."""
        return (rows == self.row) - float(self.equality) * (rows == self.row + 1)


def links_of(statement: Statement, problem: Problem) -> list[Link]:
    chains = statement._chains if isinstance(statement, TypedProblem) else []
    links: list[Link] = []
    for index, (written, rows) in enumerate(zip(problem.constraints, problem.rows(), strict=True)):
        row = rows.start + 1
        for relation in chains[index] if index < len(chains) else [written]:
            links.append(Link(len(links) + 1, row, index, relation.latex, relation.text))
            row += 1 + links[-1].equality
    return links
