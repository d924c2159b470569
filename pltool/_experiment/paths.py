"""Dotted keys such as `problem.shapes.0.radius`, as links, `--set` and widgets use them."""

import json
import tomllib
from collections.abc import Iterator
from typing import Any

from pltool._engine.core.errors import FieldError
from pltool._engine.core.user_code import name_of
from pltool._experiment.schema import Table

_MOST_PARTS = 20


def flatten(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    tables = isinstance(value, list) and value and isinstance(value[0], dict)
    if isinstance(value, dict) or tables:
        for name, item in enumerate(value) if tables else value.items():
            yield from flatten(item, f"{path}.{name}" if path else str(name))
    else:
        yield path, value


def assign(table: Table, path: str, value: Any) -> None:
    """Set a key, making the tables and lists on the way. None removes it."""
    parts = path.split(".")
    if len(parts) > _MOST_PARTS:
        raise FieldError(".".join(parts[:3]) + "…", "there is no key with so many parts.")
    holder: Any = table
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        slot = _slot(holder, part, path)
        absent = slot == len(holder) if isinstance(holder, list) else slot not in holder
        if absent and value is None:
            return
        if absent and isinstance(holder, list):
            holder.append(None)
        if following is None and value is None:
            del holder[slot]
        elif following is None:
            holder[slot] = value
        else:
            if absent:
                holder[slot] = [] if following.isdecimal() else {}
            holder = holder[slot]


def _slot(holder: Any, part: str, path: str) -> Any:
    if isinstance(holder, dict):
        return part
    if not isinstance(holder, list):
        raise FieldError(path, f"the key before {part} holds one value. Set that key itself.")
    if not (part.isdecimal() and len(part) < 9 and int(part) <= len(holder)):
        raise FieldError(
            path, f"{part} is not a place in this list. Count from 0 to {len(holder)}."
        )
    return int(part)


def parse_value(text: str) -> Any:
    """A TOML value, or else the text itself, so that words and formulas need no quotes."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    return value if isinstance(value, str | int | float | list | dict) else text


def format_value(value: Any) -> str:
    if isinstance(value, str) and value and parse_value(value) == value:
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=name_of)
