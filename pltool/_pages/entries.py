"""An experiment's controls, listed from its classes, and the titles that tell them apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pltool._engine.core.parameters import Control
from pltool._engine.core.text import format_number
from pltool._experiment.names import parameter_key
from pltool._experiment.schema import Key, Table, dump, keys_of
from pltool._experiment.titles import title_of
from pltool._labs import LABS

OTHER_GROUP = "Start and seed"
_MOST_DIFFERENCES = 2


@dataclass(frozen=True)
class Entry:
    path: str
    key: Key
    control: Control
    value: Any
    group: str
    table: Table
    """The one that holds it."""


def entries_of(cls: type, table: Table, prefix: str = "", group: str = "") -> Iterator[Entry]:
    for key in keys_of(cls).values():
        if (control := key.control) is None:
            continue
        value, path = table.get(key.name, dump(key.default)), prefix + key.name
        if key.holds_named_numbers:
            yield Entry(path, key, control, value, group, table)
            for name, number in value.items():
                own = parameter_key(name, number)
                yield Entry(f"{path}.{name}", own, own.control or control, number, group, value)
        elif not key.holds_tables:
            yield Entry(path, key, control, value, group or OTHER_GROUP, table)
        elif key.is_list:
            yield Entry(path, key, control, value, control.title, table)
        else:
            own_group = group or control.title + (" details" if control.first else "")
            if len(key.kinds) > 1 and not control.inline:
                yield Entry(path, key, control, value, own_group, table)
            if value is not None:
                yield from entries_of(key.class_of(value), value, f"{path}.", own_group)


def with_lists_opened(cls: type, table: Table) -> list[Entry]:
    entries = list(entries_of(cls, table))
    for listed in [each for each in entries if each.key.holds_tables and each.key.is_list]:
        for index, item in enumerate(listed.value):
            entries += entries_of(listed.key.class_of(item), item, f"{listed.path}.{index}.")
    return entries


def distinct_titles(entries: Sequence[Entry], data: Table) -> dict[str, str]:
    """By path. Controls of one title are told apart by their folders."""
    titles = [each.control.title for each in entries]
    return {
        each.path: title if titles.count(title) == 1 else title_of(data, each.path)
        for each, title in zip(entries, titles, strict=True)
    }


def control_titles(draft: Table) -> dict[str, str]:
    entries = entries_of(LABS[draft["lab"]], draft)
    return distinct_titles([each for each in entries if not each.key.holds_named_numbers], draft)


def item_titles(key: Key, tables: Sequence[Table]) -> list[str]:
    """A table of tables goes by the first one's name, and by what tells it from its namesakes."""
    settings = [{each.path: each for each in entries_of(key.class_of(t), t)} for t in tables]
    firsts = [next(iter(entries.values()), None) for entries in settings]
    names = [
        _setting(first) if first and first.key.holds_tables else key.class_of(table).title
        for first, table in zip(firsts, tables, strict=True)
    ]
    titles = []
    for name, own in zip(names, settings, strict=True):
        namesakes = [each for other, each in zip(names, settings, strict=True) if other == name]
        differing = [
            _setting(entry)
            for path, entry in own.items()
            if any(path in each and _setting(each[path]) != _setting(entry) for each in namesakes)
        ]
        titles.append(", ".join([name, *differing[:_MOST_DIFFERENCES]]))
    return titles


def _setting(entry: Entry) -> str:
    value, control = entry.value, entry.control
    if entry.key.holds_tables:
        return entry.key.class_of(value or {}).title
    if control.labels:
        return control.labels[value]

    def written(value: Any) -> str:
        if isinstance(value, list):
            return f"({', '.join(map(written, value))})"
        if isinstance(value, bool):
            return "on" if value else "off"
        return format_number(value) if isinstance(value, float) else str(value)

    owner = "θ's " if entry.path.startswith("theta_player.") else ""
    title = control.title[0].lower() + control.title[1:]
    return f"{owner}{title} {control.unset if value is None else written(value)}"
