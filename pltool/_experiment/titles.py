"""What the app calls a key: the title of its control, after those of the folders that hold it."""

import re
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache
from typing import Any

from pltool._engine.formula.declarations import REMEDY
from pltool._experiment.schema import Key, Table, keys_of
from pltool._labs import LABS
from pltool._scene.text import label_of

_PLAIN_WORDS = {"mu": "μ", "beta": "β", "epsilon": "ε", "alternating": "“θ, then λ”"}
"""In an error, these are keys or values too. Anywhere else they may be ordinary words."""
# Quoted text is the user's own, and is matched only so that it is passed over.
_WORD = re.compile(r"“[^”]*”|(?<!\w)'[^']*'|[a-z][a-z\d_]*(?:\.[a-z\d_]+)*", re.IGNORECASE)


def title_of(data: Table, path: str) -> str:
    """The path itself, if there is no such key."""
    found = _follow(data, path)
    return found[1] if found else path


def value_title(data: Table, path: str, value: Any) -> str:
    """A kind or a word as its menu has it."""
    key, _ = _follow(data, path.removesuffix(".kind")) or (None, "")
    if key and value in list(key.kinds):
        return key.kinds[value].title
    labels = key and key.control and key.control.labels
    return labels.get(value, value) if labels else value


def with_titles(message: str, data: Table) -> str:
    """A message in the words of the controls. An error begins with its key and a colon."""
    path, colon, problem = message.partition(": ")
    if not (colon and (found := _follow(data, path))):
        return _reworded(message, data, {})
    key, title = found
    if key.types == (str,):
        problem, lines, _ = problem.partition(f"{REMEDY} with")  # It quotes what was typed.
        problem = problem.replace(' with drift.kind = "typed"', "")
        return f"{title}: {problem}" + f"{REMEDY} or a slider." * bool(lines)
    return f"{title}: {_reworded(problem, data, _PLAIN_WORDS)}"


def _reworded(text: str, data: Table, words: dict[str, str]) -> str:
    lab = LABS.get(str(data.get("lab")))
    names = words | (_names(lab) if lab else {})
    return _WORD.sub(lambda word: names.get(word[0]) or _dotted(word[0], data), text)


def _dotted(word: str, data: Table) -> str:
    found = _follow(data, word) if "." in word else None
    return f"“{found[1]}”" if found else word


def _follow(data: Table, path: str) -> tuple[Key, str] | None:
    cls, table = LABS.get(str(data.get("lab"))), data
    parts = path.split(".")
    holders: list[str] = []
    listed = False
    while cls is not None and (key := keys_of(cls).get(parts.pop(0))) is not None:
        title = key.control.title if key.control else key.name.replace("_", " ").capitalize()
        value = table.get(key.name)
        if key.is_list and key.holds_tables and parts and parts[0].isdecimal():
            index = int(parts.pop(0))
            items = value[index : index + 1] if isinstance(value, list) else []
            value = items[0] if items and isinstance(items[0], dict) else {}
            title, holders, listed = f"{_class_of(key, value).title} {index + 1}", [], True
        if key.holds_tables and parts not in ([], ["kind"]):
            table = value if isinstance(value, dict) else {}
            cls = _class_of(key, table)
            holders.append(title)
            continue
        if key.holds_named_numbers and parts:
            return key, label_of(parts[0])
        if not key.holds_tables and parts:
            if not (key.is_list and all(map(str.isdecimal, parts))):
                return None
            title += _place(key, [int(part) for part in parts])
        at_the_top = key.control is not None and key.control.first and not listed
        return key, " › ".join([title] if at_the_top else [*holders, title])
    return None


def _class_of(key: Key, table: Table) -> Any:
    return key.class_of({"kind": str(table.get("kind"))})


def _place(key: Key, indices: list[int]) -> str:
    if key.types == (str,):
        return f" ({indices[0] + 1})" if indices[0] else ""
    if key.types in ((float,), (int,)):
        return f", coordinate {indices[0] + 1}"
    row, *column = indices
    return f", row {row + 1}" + "".join(f", column {chr(ord('A') + i % 26)}" for i in column)


@cache
def _names(lab: type) -> dict[str, str]:
    """For the keys and kinds that do not read as plain words."""
    return {name: f"“{title}”" for name, title in _titles(lab) if "_" in name}


def _titles(cls: type) -> Iterator[tuple[str, str]]:
    for key in keys_of(cls).values():
        if key.control:
            yield key.name, key.control.title
        yield from ((kind, each.title) for kind, each in key.kinds.items())
        for each in filter(is_dataclass, key.types):
            yield from _titles(each)  # type: ignore[arg-type]
