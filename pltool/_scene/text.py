"""Small pieces of plain text. The player typesets Unicode subscripts, and reads no markup."""

import re
from collections.abc import Sequence

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.text import indexed
from pltool._engine.formula.names import Name

_INSTRUCTION = re.compile(r"^(Drag|Click)\b[^.]*\.? ?")


def coordinate_names(dimension: int) -> list[str]:
    """Where the user has named none."""
    numbered = [indexed("x", index + 1) for index in range(dimension)]
    return list("xyz"[:dimension]) if dimension <= 3 else numbered


def variable_labels(names: Sequence[str], dimension: int) -> list[str]:
    return [*map(label_of, names)] or coordinate_names(dimension)


def label_of(name: str) -> str:
    """As a formula shows it. Other text, such as a column's name, stays as it is."""
    try:
        return Name.of(name).label
    except PltoolError:
        return name


def without_instructions(title: str) -> str:
    """For a picture in which nothing can be dragged or clicked."""
    return _INSTRUCTION.sub("", title)
