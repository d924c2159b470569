"""The two families of variables: x, y, z and x1 … x20."""

from collections.abc import Iterable, Set

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula.tree import Expression

LETTERED = ("x", "y", "z")
NUMBERED = tuple(f"x{index}" for index in range(1, 21))
CHOICES = f"x, y, z or x1 … {NUMBERED[-1]}"


def clash(used: Set[str]) -> str | None:
    """What to tell a user who has mixed the families."""
    lettered = [name for name in LETTERED if name in used]
    numbered = [name for name in NUMBERED if name in used]
    if not (lettered and numbered):
        return None
    if lettered == ["x"] and numbered[:2] == ["x1", "x2"]:
        return (
            "x1 and x cannot be mixed. If x is their vector, name "
            f"{', '.join(NUMBERED[: NUMBERED.index(numbered[-1]) + 1])} as the variables."
        )
    return (
        f"{numbered[0]} and {lettered[0]} cannot be mixed. Use either {CHOICES}; "
        "a power is written x^2."
    )


def variable_names(
    expressions: Iterable[Expression], dimension: int | None = None
) -> tuple[str, ...]:
    """The coordinates' names: up to the highest one used, or `dimension` of them."""
    used = {name for expression in expressions for name in expression.variables}
    if problem := clash(used):
        raise PltoolError(problem)
    if dimension is not None and not 1 <= dimension <= len(NUMBERED):
        raise PltoolError(f"a formula has 1 to {len(NUMBERED)} variables, not {dimension}.")
    lettered = used.issubset(LETTERED) if used else (dimension or 1) <= len(LETTERED)
    family = LETTERED if lettered else NUMBERED
    needed = max((family.index(name) + 1 for name in used), default=1)
    if dimension is None:
        return family[:needed]
    if needed > dimension:
        raise PltoolError(
            f"{family[needed - 1]} is variable {needed}, but the dimension is {dimension}. "
            f"Use only {', '.join(family[:dimension])}, or add coordinates."
        )
    if dimension > len(family):
        raise PltoolError(
            f"x, y and z name three variables, but the dimension is {dimension}. "
            f"Use x1 … x{dimension}."
        )
    return family[:dimension]
