"""The sidebar's controls, generated from the experiment's classes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import streamlit as st

from pltool._engine.parameters import Control
from pltool._experiment.edits import with_kind
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Key, Table, dump, keys_of
from pltool._labs import LABS
from pltool._labs.lab import Experiment
from pltool._ui.widgets import axes_widget, bound, stops_of, value_widget
from pltool._ui.workbench import Workbench

_OTHER_GROUP = "Start and seed"


@dataclass(frozen=True)
class _Entry:
    path: str
    key: Key
    control: Control
    value: Any
    group: str


@dataclass(frozen=True)
class Slider:
    path: str
    title: str
    value: float | None
    stops: list[float]


def sliders_of(experiment: Experiment) -> list[Slider]:
    """Those that have an effect, in the sidebar's order. Two of one title go by their keys."""
    entries, unused = _with_lists_opened(type(experiment), dump(experiment)), experiment.unused()
    entries = [
        each
        for each in sorted(entries, key=lambda each: not each.control.first)
        if each.control.slider and not each.key.is_list and each.path not in unused
    ]
    titles = [each.control.title for each in entries]
    return [
        Slider(
            each.path,
            title if titles.count(title) == 1 else each.path,
            each.value,
            stops_of(each.key, each.control),
        )
        for each, title in zip(entries, titles, strict=True)
    ]


def show_form(bench: Workbench, unused: Mapping[str, str]) -> None:
    """`unused` keys are disabled with their reason, or hidden if they have none."""
    entries = [
        entry for entry in _entries(LABS[bench.lab], bench.draft) if unused.get(entry.path) != ""
    ]
    groups: dict[str, list[_Entry]] = {}
    for entry in entries:
        if entry.control.first:
            _show(bench, entry, unused)
        else:
            groups.setdefault(entry.group, []).append(entry)
    for title in sorted(groups, key=lambda title: title == _OTHER_GROUP):
        folder = folder_of(bench, title, f"{bench.name}:{title}", "compact")
        if folder.open:
            with folder:
                for entry in groups[title]:
                    _show(bench, entry, unused)


def control_titles(bench: Workbench) -> dict[str, str]:
    return {each.path: each.control.title for each in _entries(LABS[bench.lab], bench.draft)}


def show_controls(bench: Workbench, paths: Sequence[str], places: Sequence[Any]) -> None:
    """Just these controls, each in its place."""
    entries = {entry.path: entry for entry in _with_lists_opened(LABS[bench.lab], bench.draft)}
    for path, place in zip(paths, places, strict=True):
        if path in entries:
            with place:
                _show(bench, entries[path], {})


def folder_of(
    bench: Workbench, title: str, state_key: str, look: Literal["default", "compact"]
) -> Any:
    """An expander that knows whether it is open. Skipping closed ones keeps a slider move quick."""
    return st.expander(title, key=f"{state_key}:folder", on_change=bench.touch, type=look)


def _entries(cls: type, table: Table, prefix: str = "", group: str = "") -> Iterator[_Entry]:
    for key in keys_of(cls).values():
        if (control := key.control) is None:
            continue
        value, path = table.get(key.name, dump(key.default)), prefix + key.name
        if not key.holds_tables:
            yield _Entry(path, key, control, value, group or _OTHER_GROUP)
        elif key.is_list:
            yield _Entry(path, key, control, value, control.title)
        else:
            own_group = group or control.title + (" details" if control.first else "")
            if len(key.kinds) > 1 and not control.inline:
                yield _Entry(path, key, control, value, own_group)
            if value is not None:
                yield from _entries(key.class_of(value), value, f"{path}.", own_group)


def _with_lists_opened(cls: type, table: Table) -> list[_Entry]:
    entries = list(_entries(cls, table))
    for listed in [each for each in entries if each.key.holds_tables and each.key.is_list]:
        for index, item in enumerate(listed.value):
            entries += _entries(listed.key.class_of(item), item, f"{listed.path}.{index}.")
    return entries


def _show(bench: Workbench, entry: _Entry, unused: Mapping[str, str]) -> None:
    state_key = f"{bench.name}:{entry.path}"
    if entry.key.holds_tables:
        (_table_list if entry.key.is_list else _kind_menu)(bench, entry, state_key)
        return

    def report(value: Any) -> None:
        bench.edit({entry.path: value})
        if entry.key.types == (str,):
            bench.change(refitted)

    if entry.path == "axes":
        axes_widget(
            state_key,
            entry.control,
            entry.value,
            len(bench.draft.get("start", entry.value)),
            report,
        )
        return
    reason = unused.get(entry.path, "")
    value_widget(state_key, entry.key, entry.control, entry.value, report, reason)


def _menu(key: Key, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each title in a table's menu, with the kinds that it sets."""
    for kind, cls in key.kinds.items():
        inner = [each for each in keys_of(cls).values() if each.control and each.control.inline]
        if not inner:
            yield cls.title, {path: kind}
        for each in inner:
            for title, kinds in _menu(each, f"{path}.{each.name}"):
                yield title, {path: kind, **kinds}


def _kind_menu(bench: Workbench, entry: _Entry, state_key: str) -> None:
    menu = dict(_menu(entry.key, entry.path))

    def is_current(kinds: dict[str, str]) -> bool:
        table = entry.value or {}
        inner = [path.rpartition(".")[2] for path in kinds][1:]
        return [each.get("kind") for each in (table, *(table.get(name, {}) for name in inner))] == [
            *kinds.values()
        ]

    def choose(title: str) -> None:
        bench.change(lambda draft: refitted(with_kind(draft, menu[title])))

    current = next((title for title, kinds in menu.items() if is_current(kinds)), None)
    st.selectbox(
        entry.control.title,
        list(menu),
        help=entry.control.help,
        placeholder=entry.control.unset,
        filter_mode=None,
        **bound(state_key, current, choose),
    )


def _table_list(bench: Workbench, entry: _Entry, state_key: str) -> None:
    tables: list[Table] = entry.value
    for index, table in enumerate(tables):
        cls, path = entry.key.class_of(table), f"{entry.path}.{index}"
        inner = list(_entries(cls, table, f"{path}."))
        # A table of tables goes by the first one's name.
        named = inner[0].key.class_of(inner[0].value or {}) if inner[0].key.holds_tables else cls
        folder = folder_of(
            bench, f"{index + 1}\\. {named.title}", f"{state_key}.{index}", "default"
        )
        if folder.open:
            with folder:
                for each in inner:
                    _show(bench, each, {})
                st.button(
                    "Remove",
                    f"{state_key}.{index}:remove",
                    on_click=bench.edit,
                    args=({path: None},),
                )
    full = len(tables) >= entry.key.limits.get("max_length", float("inf"))
    with st.container(horizontal=True):
        for cls in entry.key.types:
            st.button(
                f"Add {cls.title.lower()}",
                f"{state_key}:add:{cls.title}",
                help=entry.control.help,
                disabled=full,
                on_click=bench.edit,
                args=({entry.path: [*tables, dump(cls())]},),
            )
