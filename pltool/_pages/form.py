"""The sidebar's controls, generated from the experiment's classes."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.formula import read_heading
from pltool._engine.problems.typed import SENSES
from pltool._experiment.edits import PAIRED_LISTS
from pltool._experiment.names import name_usage_of
from pltool._experiment.schema import Key, Table, dump, keys_of
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment
from pltool._labs.common.prose import literal
from pltool._labs.common.table_fit import fit_of
from pltool._pages.definitions import with_definitions
from pltool._pages.elements import Button, Element, Folder, Group, Item, Menu, Slot, Switch, TextBox
from pltool._pages.entries import OTHER_GROUP, Entry, entries_of, item_titles, with_lists_opened
from pltool._pages.lab_state import ItemFolder, LabState
from pltool._pages.names import offers, parameter_widget, retype, variables_widget
from pltool._pages.widgets import axes_widget, lines_widget, value_widget
from pltool._scene.text import variable_labels


def form(state: LabState, experiment: Experiment | None, slot: str = "") -> Iterator[Element]:
    """The keys that `experiment` does not use are disabled with their reason, or else hidden.

    A `Slot` follows the control of the path `slot`.
    """
    unused = experiment.unused() if experiment else {}
    groups: dict[str, list[Entry]] = {}
    for entry in entries_of(LABS[state.lab], state.draft):
        if unused.get(entry.path) == "" or entry.key.name == SENSES[1]:  # it shares a box
            continue
        if entry.control.first or (entry.key.name == "variables" and entry.value):
            yield from _control(state, entry, experiment)
            if entry.path == slot:
                yield Slot(slot)
        else:
            groups.setdefault(entry.group, []).append(entry)
    for title in sorted(groups, key=lambda title: title == OTHER_GROUP):
        content = partial(_controls, state, groups[title], experiment)
        yield Folder(f"{state.name}:{title}:folder", title, content, state.touch)


def chosen_controls(state: LabState, paths: Sequence[str]) -> list[list[Element]]:
    """For each path, what sets it."""
    entries = {entry.path: entry for entry in with_lists_opened(LABS[state.lab], state.draft)}
    experiment = state.check()[0] or state.experiment

    def chosen(path: str) -> Iterator[Entry]:
        if path in entries and not entries[path].key.holds_named_numbers:
            yield entries[path]
        # The table of parameters stands for all of its sliders.
        for inner, entry in entries.items() if path.endswith(".parameters") else ():
            if inner.startswith(f"{path}.") and inner not in paths:
                yield entry

    controls = [_controls(state, chosen(path), experiment) for path in paths]
    if controls:
        controls[-1] += offers(state)
    return controls


def _controls(
    state: LabState, entries: Iterable[Entry], experiment: Experiment | None
) -> list[Element]:
    return [element for entry in entries for element in _control(state, entry, experiment)]


def _control(state: LabState, entry: Entry, experiment: Experiment | None) -> Iterable[Element]:
    key = entry.key
    if key.holds_tables:
        return _table_list(state, entry, experiment) if key.is_list else [_kind_menu(state, entry)]
    if key.holds_named_numbers:
        return offers(state)
    if ".parameters." in entry.path:
        return [parameter_widget(state, entry.path, key, entry.value)]
    if key.name == "variables":
        return [variables_widget(state, entry.path, entry.control, entry.value or [])]
    if key.is_list and key.types == (str,):
        return _lines(state, entry)
    if key.name in SENSES:
        return _objective(state, entry)
    return [_plain_value(state, entry, experiment)]


def _plain_value(state: LabState, entry: Entry, experiment: Experiment | None) -> Element:
    path, value, control = entry.path, entry.value, entry.control

    def report(new: Any) -> None:
        edit = partial(state.edit, {path: new})
        if entry.key.types == (str,):
            retype(state, edit)
        else:
            edit()

    if path == "axes":
        dimension = len(state.draft.get("start", value))
        names: Sequence[str] = name_usage_of(state.draft).variables
        if (fit := fit_of(experiment)) and fit.design:
            names = fit.design.names
        names = variable_labels(names if len(names) == dimension else (), dimension)
        return axes_widget(f"{state.name}:{path}", control, value, names, report)
    reason = experiment.unused().get(path, "") if experiment else ""
    if experiment and reason and (used := experiment.in_effect().get(path)) is not None:
        value = float(f"{used:.4g}") if isinstance(used, float) else used
    if experiment and (title := experiment.retitled().get(path)):
        control = replace(control, title=title)
    control = with_definitions(control, state.lab)
    return value_widget(state.name, path, entry.key, control, value, report, reason)


def _objective(state: LabState, entry: Entry) -> list[Element]:
    """One box for the formula, under a switch that says which key holds it."""
    sense = next((name for name in SENSES if name in entry.table), SENSES[0])
    formula, state_key = entry.table.get(sense, ""), f"{state.name}:problem"

    def take(text: str) -> None:
        wanted = sense
        with suppress(PltoolError):
            wanted = read_heading(text).sense or sense
        retype(state, partial(state.type_objective, wanted, text))

    def turn(new: str) -> None:
        state.edit({f"problem.{new}": formula})

    senses = {name: name.capitalize() for name in SENSES}
    return [
        Switch(f"{state_key}.sense", "Objective", sense, turn, senses, help=entry.control.help),
        TextBox(f"{state_key}.formula", senses[sense], formula, take, shows_title=False),
    ]


def _lines(state: LabState, entry: Entry) -> list[TextBox]:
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

    return lines_widget(f"{state.name}:{entry.path}", entry.control, boxes, hints, report)


def _menu(key: Key, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each title in a table's menu, with the kinds that it sets."""
    for kind, cls in key.kinds.items():
        inner = [each for each in keys_of(cls).values() if each.control and each.control.inline]
        if not inner:
            yield cls.title, {path: kind}
        for each in inner:
            for title, kinds in _menu(each, f"{path}.{each.name}"):
                yield title, {path: kind, **kinds}


def _kind_menu(state: LabState, entry: Entry) -> Menu:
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
    return Menu(
        f"{state.name}:{entry.path}",
        entry.control.title,
        current,
        choose,
        {title: title for title in menu},
        entry.control.unset,
        searchable=False,
        help=with_definitions(entry.control, state.lab).help,
    )


def _table_list(state: LabState, entry: Entry, experiment: Experiment | None) -> Iterator[Element]:
    tables: list[Table] = entry.value
    folders = state.folders_of(entry.path, len(tables))

    def turn(folder: ItemFolder, to_open: bool) -> None:
        state.touch()
        folder.open = to_open

    def remove(folder: ItemFolder) -> None:
        if folder in folders:
            state.edit({f"{entry.path}.{folders.index(folder)}": None})

    def content(index: int, folder: ItemFolder) -> list[Element]:
        table = tables[index]
        entries = entries_of(entry.key.class_of(table), table, f"{entry.path}.{index}.")
        removal = Button(f"remove-{state.lab}-{folder.serial}", "Remove", partial(remove, folder))
        return [*_controls(state, entries, experiment), removal]

    titles = item_titles(entry.key, tables)
    for index, (folder, title) in enumerate(zip(folders, titles, strict=True)):
        yield Item(
            f"{state.lab}-{folder.serial}",
            literal(f"{index + 1}. {title}"),
            partial(content, index, folder),
            folder.open,
            partial(turn, folder),
        )
    additions = [
        Button(
            f"{state.name}:{entry.path}:add:{cls.title}",
            f"Add {cls.title}",
            partial(state.edit, {entry.path: [*tables, dump(cls())]}),
            help=entry.control.help,
            disabled=len(tables) >= entry.key.limits.get("max_length", float("inf")),
        )
        for cls in entry.key.types
    ]
    yield Group("", additions, row=True)
