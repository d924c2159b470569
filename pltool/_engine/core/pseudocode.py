"""How an algorithm says what it does, line by line, with the numbers of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pltool._engine.core.arrays import Array

Readings = Mapping[str, NDArray[Any] | float | None]


@dataclass(frozen=True)
class Statement:
    code: str
    """A loop's body follows on a new line."""
    meaning: str
    """A plain sentence."""
    numbers: Readings = field(default_factory=dict)
    """Templates such as "λ = {}" or "{:step}", each with a constant, or a row for each round.

    None and NaN are not known, and are left out.
    """
    sets: str = ""
    """The symbols whose marks it moves, with spaces between."""
    where: Mapping[str, str] = field(default_factory=dict)
    """A sentence for each symbol that is its own, and so is not in the glossary."""
    cases: Sequence[tuple[NDArray[np.bool], "Statement"]] = ()
    """The rounds in which another statement ran in its place. The first that applies counts."""


@dataclass(frozen=True)
class Pseudocode:
    """One round."""

    present: Sequence[Statement]
    """These make the round's own row of the trace."""
    ahead: Sequence[Statement] = ()
    """These follow, and make the next row."""


def following(rows: Array) -> Array:
    """Each round's successor, which the last round lacks."""
    return np.concatenate([rows[1:], np.full_like(rows[:1], np.nan, dtype=float)])
