"""The sidebar's controls, generated from the experiment's classes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._engine.core.text import format_number
from pltool._engine.formula import read_heading
from pltool._engine.problems.typed import SENSES
from pltool._experiment.edits import PAIRED_LISTS
from pltool._experiment.names import parameter_key, survey_of
from pltool._experiment.schema import Key, Table, dump, keys_of
from pltool._experiment.titles import title_of
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._labs.common.table_fit import fit_of
from pltool._scene.text import variable_labels
from pltool._ui.definitions import with_definitions
from pltool._ui.lab_state import ItemFolder, LabState
from pltool._ui.names import parameter_widget, retype, show_offers, variables_widget
from pltool._ui.widgets import axes_widget, bound, lines_widget, stops_of, value_widget

_OTHER_GROUP = "Start and seed"
_MOST_DIFFERENCES = 2


@dataclass(frozen=True)
class _Entry:
    path: str
    key: Key
    control: Control
    value: Any
    group: str
    table: Table
    """The one that holds it."""


@dataclass(frozen=True)
class Slider:
    path: str
    title: str
    value: float | None
    stops: list[float]


def sliders_of(experiment: Experiment) -> list[Slider]:
    """Those that change the run itself, in the sidebar's order."""
    data, idle = dump(experiment), {*experiment.unused(), *experiment.only_compared()}
    entries = [
        each
        for each in _with_lists_opened(type(experiment), data)
        if each.control.slider and not each.key.is_list and each.path not in idle
    ]
    titles = _distinct_titles(entries, data)
    return [
        Slider(each.path, titles[each.path], each.value, stops_of(each.key, each.control))
        for each in sorted(entries, key=lambda each: not each.control.first)
    ]


def show_form(
    state: LabState,
    experiment: Experiment | None,
    additions: Mapping[str, Callable[[], None]] | None = None,
) -> None:
    """The keys that `experiment` does not use are disabled with their reason, or else hidden.

    `additions` draw a page's own controls, each under the control of its path.
    """
    unused = experiment.unused() if experiment else {}
    groups: dict[str, list[_Entry]] = {}
    for entry in _entries(LABS[state.lab], state.draft):
        if unused.get(entry.path) == "" or entry.key.name == SENSES[1]:  # it shares a box
            continue
        if entry.control.first or (entry.key.name == "variables" and entry.value):
            _show(state, entry, experiment)
            if additions and entry.path in additions:
                additions[entry.path]()
        else:
            groups.setdefault(entry.group, []).append(entry)
    for title in sorted(groups, key=lambda title: title == _OTHER_GROUP):
        folder = folder_of(state, title, f"{state.name}:{title}", "compact")
        if folder.open:
            with folder:
                for entry in groups[title]:
                    _show(state, entry, experiment)


def control_titles(state: LabState) -> dict[str, str]:
    entries = _entries(LABS[state.lab], state.draft)
    return _distinct_titles([e for e in entries if not e.key.holds_named_numbers], state.draft)


def show_controls(state: LabState, paths: Sequence[str], places: Sequence[Any]) -> None:
    """Just these controls, each in its place."""
    entries = {entry.path: entry for entry in _with_lists_opened(LABS[state.lab], state.draft)}
    experiment = state.check()[0] or state.experiment
    for path, place in zip(paths, places, strict=True):
        with place:
            if path in entries and not entries[path].key.holds_named_numbers:
                _show(state, entries[path], experiment)
            # The table of parameters stands for all of its sliders.
            for inner, entry in entries.items() if path.endswith(".parameters") else ():
                if inner.startswith(f"{path}.") and inner not in paths:
                    _show(state, entry, experiment)
    if places:
        with places[-1]:
            show_offers(state)


def folder_of(
    state: LabState, title: str, state_key: str, look: Literal["default", "compact"]
) -> Any:
    """An expander that knows whether it is open. Skipping closed ones keeps a slider move quick."""
    return st.expander(title, key=f"{state_key}:folder", on_change=state.touch, type=look)


def _entries(cls: type, table: Table, prefix: str = "", group: str = "") -> Iterator[_Entry]:
    for key in keys_of(cls).values():
        if (control := key.control) is None:
            continue
        value, path = table.get(key.name, dump(key.default)), prefix + key.name
        if key.holds_named_numbers:
            yield _Entry(path, key, control, value, group, table)
            for name, number in value.items():
                own = parameter_key(name, number)
                yield _Entry(f"{path}.{name}", own, own.control or control, number, group, value)
        elif not key.holds_tables:
            yield _Entry(path, key, control, value, group or _OTHER_GROUP, table)
        elif key.is_list:
            yield _Entry(path, key, control, value, control.title, table)
        else:
            own_group = group or control.title + (" details" if control.first else "")
            if len(key.kinds) > 1 and not control.inline:
                yield _Entry(path, key, control, value, own_group, table)
            if value is not None:
                yield from _entries(key.class_of(value), value, f"{path}.", own_group)


def _with_lists_opened(cls: type, table: Table) -> list[_Entry]:
    entries = list(_entries(cls, table))
    for listed in [each for each in entries if each.key.holds_tables and each.key.is_list]:
        for index, item in enumerate(listed.value):
            entries += _entries(listed.key.class_of(item), item, f"{listed.path}.{index}.")
    return entries


def _distinct_titles(entries: Sequence[_Entry], data: Table) -> dict[str, str]:
    """By path. Controls of one title are told apart by their folders."""
    titles = [each.control.title for each in entries]
    return {
        each.path: title if titles.count(title) == 1 else title_of(data, each.path)
        for each, title in zip(entries, titles, strict=True)
    }


def _show(state: LabState, entry: _Entry, experiment: Experiment | None) -> None:
    state_key = f"{state.name}:{entry.path}"
    if entry.key.holds_tables and entry.key.is_list:
        _table_list(state, entry, state_key, experiment)
        return
    if entry.key.holds_tables:
        _kind_menu(state, entry, state_key)
        return
    if entry.key.holds_named_numbers:
        show_offers(state)
        return
    if ".parameters." in entry.path:
        parameter_widget(state, entry.path, entry.key, entry.value)
        return
    if entry.key.name == "variables":
        variables_widget(state, entry.path, entry.control, entry.value or [])
        return
    if entry.key.is_list and entry.key.types == (str,):
        _lines(state, entry, state_key)
        return
    if entry.key.name in SENSES:
        _objective(state, entry)
        return

    def report(value: Any) -> None:
        edit = partial(state.edit, {entry.path: value})
        if entry.key.types == (str,):
            retype(state, edit)
        else:
            edit()

    if entry.path == "axes":
        dimension = len(state.draft.get("start", entry.value))
        names: Sequence[str] = survey_of(state.draft).variables
        if (fit := fit_of(experiment)) and fit.design:
            names = fit.design.names
        names = variable_labels(names if len(names) == dimension else (), dimension)
        axes_widget(state_key, entry.control, entry.value, names, report)
        return
    reason = experiment.unused().get(entry.path, "") if experiment else ""
    if experiment and reason and (used := experiment.in_effect().get(entry.path)) is not None:
        entry = replace(entry, value=float(f"{used:.4g}") if isinstance(used, float) else used)
    if experiment and (title := experiment.retitled().get(entry.path)):
        entry = replace(entry, control=replace(entry.control, title=title))
    control = with_definitions(entry.control, state.lab)
    value_widget(state_key, entry.key, control, entry.value, report, reason)


def _objective(state: LabState, entry: _Entry) -> None:
    """One box for the formula, under a switch that says which key holds it."""
    sense = next((name for name in SENSES if name in entry.table), SENSES[0])
    formula, state_key = entry.table.get(sense, ""), f"{state.name}:problem"

    def take(text: str) -> None:
        wanted = sense
        with suppress(PltoolError):
            wanted = read_heading(text).sense or sense
        retype(state, partial(state.type_objective, wanted, text))

    st.segmented_control(
        "Objective",
        SENSES,
        format_func=str.capitalize,
        required=True,
        help=entry.control.help,
        **bound(f"{state_key}.sense", sense, lambda new: state.edit({f"problem.{new}": formula})),
    )
    st.text_input(
        sense.capitalize(),
        label_visibility="collapsed",
        **bound(f"{state_key}.formula", formula, take),
    )


def _lines(state: LabState, entry: _Entry, state_key: str) -> None:
    """A box for each line and one for the next, or for a paired list one for each partner."""
    lines: list[str] = entry.value
    partners = [name for name, paired in PAIRED_LISTS.items() if paired == entry.key.name]
    hints = [f"for {line}" for name in partners for line in entry.table.get(name, ())]
    if not partners:
        hints = ["add one", *["add another"] * len(lines)]
    # A line with no partner still needs a box to be emptied in.
    hints += [""] * (len(lines) - len(hints))
    boxes = [*lines, *[""] * (len(hints) - len(lines))]

    def report(index: int, text: str) -> None:
        if partners:
            boxes[index] = text.strip()
            used = max((place + 1 for place, box in enumerate(boxes) if box), default=0)
            edits: Table = {entry.path: boxes[:used]}
        else:
            edits = {f"{entry.path}.{index}": text if text.strip() else None}
        retype(state, partial(state.edit, edits))

    lines_widget(state_key, entry.control, boxes, hints, report)


def _menu(key: Key, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each title in a table's menu, with the kinds that it sets."""
    for kind, cls in key.kinds.items():
        inner = [each for each in keys_of(cls).values() if each.control and each.control.inline]
        if not inner:
            yield cls.title, {path: kind}
        for each in inner:
            for title, kinds in _menu(each, f"{path}.{each.name}"):
                yield title, {path: kind, **kinds}


def _kind_menu(state: LabState, entry: _Entry, state_key: str) -> None:
    menu = dict(_menu(entry.key, entry.path))

    def is_current(kinds: dict[str, str]) -> bool:
        table = entry.value or {}
        inner = [path.rpartition(".")[2] for path in kinds][1:]
        return [each.get("kind") for each in (table, *(table.get(name, {}) for name in inner))] == [
            *kinds.values()
        ]

    def choose(title: str) -> None:
        state.choose_kinds(menu[title])

    current = next((title for title, kinds in menu.items() if is_current(kinds)), None)
    st.selectbox(
        entry.control.title,
        list(menu),
        help=with_definitions(entry.control, state.lab).help,
        placeholder=entry.control.unset,
        filter_mode=None,
        **bound(state_key, current, choose),
    )


def _item_titles(key: Key, tables: Sequence[Table]) -> list[str]:
    """A table of tables goes by the first one's name, and by what tells it from its namesakes."""
    settings = [{each.path: each for each in _entries(key.class_of(t), t)} for t in tables]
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


def _setting(entry: _Entry) -> str:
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


def _table_list(
    state: LabState, entry: _Entry, state_key: str, experiment: Experiment | None
) -> None:
    tables: list[Table] = entry.value
    folders = state.item_folders.setdefault(entry.path, [])
    folders[:] = [*folders, *(ItemFolder() for _ in tables)][: len(tables)]

    def turn(folder: ItemFolder, to_open: bool) -> None:
        state.touch()
        folder.open = to_open

    def remove(folder: ItemFolder) -> None:
        if folder in folders:
            state.edit({f"{entry.path}.{folders.index(folder)}": None})

    titles = _item_titles(entry.key, tables)
    for index, (table, folder, title) in enumerate(zip(tables, folders, titles, strict=True)):
        # Not an expander, which starts afresh and drops the focus whenever its title changes.
        with st.container(border=True, key=f"item-{folder.serial}"):
            st.button(
                literal(f"{index + 1}. {title}"),
                f"fold-{folder.serial}",
                icon=f":material/keyboard_arrow_{'down' if folder.open else 'right'}:",
                type="tertiary",
                width="stretch",
                on_click=turn,
                args=(folder, not folder.open),
            )
            if folder.open:
                for each in _entries(entry.key.class_of(table), table, f"{entry.path}.{index}."):
                    _show(state, each, experiment)
                st.button("Remove", f"remove-{folder.serial}", on_click=remove, args=(folder,))
    full = len(tables) >= entry.key.limits.get("max_length", float("inf"))
    with st.container(horizontal=True):
        for cls in entry.key.types:
            st.button(
                f"Add {cls.title.lower()}",
                f"{state_key}:add:{cls.title}",
                help=entry.control.help,
                disabled=full,
                on_click=state.edit,
                args=({entry.path: [*tables, dump(cls())]},),
            )
