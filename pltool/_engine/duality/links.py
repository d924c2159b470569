"""The relations that have a multiplier each. An equality is one, and `0 <= x <= 1` is two."""

import re
from dataclasses import dataclass

from pltool._engine.problems import Problem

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
    def sense(self) -> str:
        return _SENSE.split(self.text)[1]

    @property
    def right_side(self) -> str:
        return _SENSE.split(self.text)[2]

    @property
    def equality(self) -> bool:
        return self.sense == "="

    @property
    def relaxes(self) -> int:
        """1 if raising the right side by u turns g ≤ 0 into g ≤ u, and −1 if into g ≤ −u."""
        return -1 if self.sense == ">=" else 1


def links_of(problem: Problem) -> list[Link]:
    links: list[Link] = []
    row = 1
    for index, written in enumerate(problem.constraints):
        pairs = zip(written.latex.split(r",\ \ "), written.text.split(" and "), strict=True)
        for latex, text in pairs:
            links.append(Link(len(links) + 1, row, index, latex, text))
            row += 1 + links[-1].equality
    return links
