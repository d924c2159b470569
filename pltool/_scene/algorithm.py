"""Pseudocode as plain data, with each tick's numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

from pltool._scene.explanation import Explanation
from pltool._scene.marks import Moving

ALGORITHM = "algorithm"
"""Its key, in a layout and in a choice of panels."""


@dataclass(frozen=True)
class Reading:
    template: str
    """As in a `Caption`, but its one value has no name. A row of several is a list."""
    values: Moving | None = None


@dataclass(frozen=True)
class Wording:
    code: str
    meaning: str
    readings: Sequence[Reading]


@dataclass(frozen=True)
class CodeLine:
    wordings: Sequence[Wording]
    choice: Moving | None
    sets: Sequence[str]
    """Symbols. While a round is stepped through, their marks wait for this line."""
    ahead: bool
    """Whether what it sets is drawn at the next tick, and not at its own."""


@dataclass(frozen=True)
class Symbol:
    """Pointing at it lights the marks that denote it."""

    text: str
    name: str
    """In the glossary, if it is there."""
    meaning: str
    color: str


@dataclass(frozen=True)
class Algorithm:
    title: str
    """The round's number follows it."""
    rounds: Moving
    """Whose numbers each tick shows. A tick that only ends the run shows the round before."""
    lines: Sequence[CodeLine]
    symbols: Sequence[Symbol]
    explanation: Explanation
