"""The variables and parameters of an experiment's formulas, while it is plain data."""

import math
from typing import Any

from pltool._engine.core.errors import FieldError, suggest
from pltool._engine.core.parameters import Control
from pltool._engine.formula.declarations import NameUsage, name_usage, readers
from pltool._experiment.schema import Key, Table
from pltool._experiment.validation import with_defaults
from pltool._scene.text import label_of

_HOLDERS = "problem", "objective"
_OBJECTIVES = "formula", "minimize", "maximize"


def formula_holder(data: Table) -> str | None:
    """The key of the table that holds typed formulas."""
    tables = ((name, data.get(name)) for name in _HOLDERS)
    return next(
        (name for name, t in tables if isinstance(t, dict) and t.get("kind") == "typed"), None
    )


def name_usage_of(data: Table) -> NameUsage:
    """Of a draft, whose values have their right types even where its formulas are wrong."""
    table = data.get(formula_holder(data) or "", {})
    objective = next((table[name] for name in _OBJECTIVES if name in table), "0")
    texts = readers(objective, [*table.get("subject_to", ()), *table.get("proxies", ())])
    moves = data.get("drift", {}).get("kind") == "typed"
    return name_usage(texts, table.get("variables"), table.get("parameters", {}), with_round=moves)


def without_abandoned_names(before: Table, data: Table) -> Table:
    """A name goes with the last formula that used it."""
    if (holder := formula_holder(data)) is None:
        return data
    gone = set(name_usage_of(data).unused) - set(name_usage_of(before).unused)
    table = dict(data[holder])
    variables = [name for name in table.pop("variables", ()) if name not in gone]
    parameters = {name: v for name, v in table.pop("parameters", {}).items() if name not in gone}
    kept = {"variables": variables, "parameters": parameters}
    return data | {holder: table | {key: names for key, names in kept.items() if names}}


def require_used(data: Table, paths: list[str]) -> None:
    """Setting a parameter that no formula has is a slip, which would otherwise change nothing."""
    if not (data := with_defaults(data) or {}):
        return  # Its own refusal is still to come.
    prefix = f"{formula_holder(data)}.parameters."
    names = [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]
    unused = name_usage_of(data).unused if names else []
    for name in filter(unused.__contains__, names):
        used = [each for each in data[prefix.partition(".")[0]]["parameters"] if each not in unused]
        remedy = suggest(name.swapcase(), used) if used else "Put it in one."
        raise FieldError(prefix + name, f"no formula has this parameter. {remedy}")


def parameter_key(name: str, value: Any) -> Key:
    """One named parameter, as if its class had declared it."""
    ends = slider_range(value if isinstance(value, int | float) else 0)
    label = label_of(name)
    control = Control(
        label, f"The value of {label} in the formulas.", ends, linear=True, first=True
    )
    return Key(
        name, (float,), is_list=False, optional=False, default=None, control=control, limits={}
    )


def slider_range(value: float) -> tuple[float, float]:
    """Round ends. A share stays within 0 and 1, and a positive number does not turn negative."""
    size = abs(value)
    if not 1e-9 <= size <= 1e15:
        return -5.0, 5.0
    decade = 10.0 ** math.floor(math.log10(size))
    top = next(step * decade for step in (2, 5, 10, 20) if step * decade >= 2 * size)
    top = max(top, 5.0) if size >= 1 else 1.0 if size >= 0.1 else top
    return -top if value < 0 else 0.0, top
