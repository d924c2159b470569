"""Changing an experiment that is held as plain data."""

import math
from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._experiment.names import parameter_key, require_used
from pltool._experiment.paths import assign, flatten, parse_value
from pltool._experiment.schema import Key, Table, keys_of
from pltool._experiment.validation import with_defaults
from pltool._labs import LABS

_KEPT_ACROSS_KINDS = ("mu", "beta", "size")
PAIRED_LISTS = {"subject_to": "proxies"}
"""Each item of the second list belongs to the item in the same place of the first."""


def locate(data: Table, path: str) -> tuple[Key, Table] | None:
    """The key at a path, and the table that holds it; None if there is no such key."""
    cls, table = LABS.get(str(data.get("lab"))), data
    parts = path.split(".")
    while cls is not None and (key := keys_of(cls).get(parts.pop(0))) is not None:
        if not parts:
            return key, table
        value = table.get(key.name, {})
        if (
            key.holds_named_numbers
            and isinstance(value, dict)
            and (name := ".".join(parts)) in value
        ):
            return parameter_key(name, value[name]), value
        if key.is_list and isinstance(value, list):
            value = dict(zip(map(str, range(len(value))), value, strict=True)).get(parts.pop(0))
        if not (key.holds_tables and isinstance(value, dict) and parts):
            break
        cls, table = key.class_of(value), value
    return None


def carried_over(old: Table, cls: Any) -> Table:
    """A table of a new kind, keeping the values that mean the same in every kind."""
    keys = keys_of(cls)
    kept = {name: old[name] for name in _KEPT_ACROSS_KINDS if name in keys and name in old}
    return {"kind": cls.kind, **kept}


def edited(data: Table, path: str, value: Any) -> Table:
    """A copy with one key set. A new kind drops the old kind's keys, and a key drops its rivals.

    An item that is removed from a list takes its partner with it.
    """
    data = deepcopy(data)
    table_path, _, name = path.rpartition(".")
    if name == "kind" and (found := locate(data, table_path)):
        key, holder = found
        old = holder.get(key.name)
        if isinstance(old, dict) and str(value) in key.kinds and old.get("kind") != value:
            holder[key.name] = carried_over(old, key.kinds[value])
    elif (found := locate(data, path)) and value is not None:
        key, holder = found
        for rival in key.control.excludes if key.control else ():
            holder.pop(rival, None)
    elif value is None and name.isdecimal() and (found := locate(data, table_path)):
        key, holder = found
        del holder.get(PAIRED_LISTS.get(key.name, ""), [])[int(name) : int(name) + 1]
    assign(data, path, value)
    return data


def with_kind(data: Table, kinds: Mapping[str, str]) -> Table:
    """A menu's choice of kinds, by path. What suited the old kind goes back to its default."""
    constants: Table = {}
    for path, kind in kinds.items():
        key, holder = locate(data, path) or (None, {})
        if key is None or key.control is None:
            continue
        old = holder.get(key.name) or {}
        constants |= {name: old[name] for name in ("mu", "beta") if name in old}
        if old.get("kind") != kind:
            data = edited(data, f"{path}.kind", kind)
            for name in key.control.resets:
                assign(data, path.removesuffix(key.name) + name, None)
        for name in constants.keys() & keys_of(key.kinds[kind]):
            data = edited(data, f"{path}.{name}", constants[name])
    return data


def with_settings(data: Table, settings: Iterable[str]) -> Table:
    """Apply `key.path=value` texts."""
    pairs = []
    for setting in settings:
        path, equals, text = setting.partition("=")
        if not equals or not path.strip():
            raise PltoolError(f"--set {setting}: write it as key.path=value.")
        pairs.append((path.strip(), parse_value(text.strip())))
    return with_values(data, pairs)


def with_values(data: Table, pairs: Iterable[tuple[str, Any]]) -> Table:
    """Set keys by path. Kinds and their tables go first, outermost first, since they drop keys."""
    pairs = list(pairs)
    kinds = [path for path, _ in pairs if path.endswith(".kind")]

    def rank(path: str) -> tuple[float, bool]:
        leads_to_a_kind = any(f"{kind}.".startswith(f"{path}.") for kind in kinds)
        return path.count(".") if leads_to_a_kind else math.inf, path not in kinds

    pairs.sort(key=lambda pair: rank(pair[0]))
    added = [path for path, _ in pairs if ".parameters." in path and not locate(data, path)]
    for path, value in pairs:
        data = edited(_with_default_point(data, path), path, value)
    if added:
        require_used(data, added)
    return data


def _with_default_point(data: Table, path: str) -> Table:
    """To set one coordinate of a point that was left out, the others must be spelled out first."""
    point, _, index = path.rpartition(".")
    key, holder = (index.isdecimal() and locate(data, point)) or (None, {})
    if key is None or not key.is_list or key.types not in ((float,), (int,)) or key.name in holder:
        return data
    default = dict(flatten(with_defaults(data) or {})).get(point)
    return edited(data, point, default) if default else data
