"""Which settings are the user's own, so that a menu's choice of a new kind keeps them.

A default follows the key that it depends on, and a preset's tuning goes with the preset's
function. Everything else stays, or is set aside for as long as it cannot be used.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.problems.typed import SENSES
from pltool._experiment.edits import edited, locate, with_kind, with_values
from pltool._experiment.paths import flatten
from pltool._experiment.presets import presets_of
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Key, Table, dump, keys_of
from pltool._experiment.titles import title_of
from pltool._experiment.validation import validate, with_defaults

_FUNCTIONS = ("problem", "objective")


@dataclass
class Choices:
    _own: set[str] = field(default_factory=set)
    """The paths that the user has set."""
    _set_aside: dict[str, Any] = field(default_factory=dict)
    """By path, the values that the present kinds cannot take."""
    _left: dict[tuple[str, str], Table] = field(default_factory=dict)
    """By path and kind, each table as it was when a menu left it."""
    _carried: dict[tuple[str, str], Any] = field(default_factory=dict)
    """By path and title, the settings that any kind with the same control takes over."""

    @classmethod
    def in_opened(cls, data: Table) -> "Choices":
        """A link does not say who set what, so take what differs from the nearest preset."""
        values = dict(flatten(data))

        def differences(other: Table) -> set[str]:
            theirs = dict(flatten(other))
            return {path for path in values | theirs if values.get(path) != theirs.get(path)}

        presets = (dump(preset.experiment) for preset in presets_of(data["lab"]))
        names = {path.partition(".")[0] for path in min(map(differences, presets), key=len)}
        return cls({name for name in names if not _is_default(data, name)})

    def edited(self, data: Table, path: str, value: Any) -> Table:
        """With one key set, and without the defaults that depend on it, so that they follow."""
        key, _ = locate(data, path) or (None, {})
        for name in key.control.resets if key and key.control and not key.holds_tables else ():
            if _is_default(data, name):
                data = edited(data, name, None)
        self._note(path)
        new = self._with_defaults_following(data, edited(data, path, value))
        holder, _, last = path.rpartition(".")
        if value is None and last.isdecimal():
            self._forget_items(holder)
            return new
        return _without_presets_proxies(data, new)

    def with_kind(self, data: Table, kinds: Mapping[str, str]) -> tuple[Table, list[str]]:
        """With a menu's choice of kinds, and a sentence on each setting that had to give way."""
        new = with_kind(data, kinds)
        wanted: dict[str, Any] = {}
        for path, kind in kinds.items():
            old = _value(data, path) or {}
            if old.get("kind") != kind and (found := locate(new, path)):
                self._leave(found[0], path, old)
                new, carried = self._enter(new, found[0], path, kinds)
                wanted |= carried
        for path in _dependants(data, kinds):
            new = edited(new, path, None)
            tuned = path not in self._own_tables() and next(iter(kinds)) in _FUNCTIONS
            if path in self._set_aside:
                wanted[path] = self._set_aside[path]
            elif not tuned and (path in self._own_tables() or not _is_default(data, path)):
                wanted[path] = _value(data, path)
        self._note(next(iter(kinds)))
        return self._with_those_that_fit(self._with_defaults_following(data, refitted(new)), wanted)

    def without_presets_domain(self, data: Table) -> tuple[Table, str]:
        """For a formula that is about to replace a preset's, and a sentence if anything went."""

        def problem(table: Table) -> list[Any]:
            formulas = map(table["problem"].get, SENSES)
            return [table.get("domain"), *filter(None, formulas)]

        presets = (dump(preset.experiment) for preset in presets_of(data["lab"]))
        inherited = any(problem(preset) == problem(data) for preset in presets)
        if not inherited or "domain" in self._own_tables() or _is_default(data, "domain"):
            return data, ""
        freed = edited(data, "domain", None)
        notice = "The preset's domain went with its objective, so yours is on the whole space."
        for path in ("theta_player", "lambda_player.drift"):
            if not _is_valid(freed) and _value(data, path) and path not in self._own_tables():
                freed = edited(freed, path, None)
                notice += f" “{title_of(data, path)}” needed that domain, and is at its default."
        # A setting of the user's own may need the domain too.
        return (freed, notice) if _is_valid(freed) or not _is_valid(data) else (data, "")

    def _with_defaults_following(self, old: Table, new: Table) -> Table:
        """A default that was only spelled out must not turn the user's change into a mistake."""
        if _is_valid(new):
            return new
        players = [f"players.{index}." for index in range(len(old.get("players", ())))]
        trial = new
        for path in ("start", *(f"{player}theta_player" for player in players or [""])):
            if _value(new, path) and path not in self._own_tables() and _is_default(old, path):
                trial = edited(trial, path, None)
        return trial if _is_valid(trial) else new

    def _note(self, path: str) -> None:
        self._own.add(path)
        for table in _prefixes(path):
            self._set_aside.pop(table, None)

    def _forget_items(self, path: str) -> None:
        """The places in this list have shifted."""
        inside = f"{path}."
        self._own = {each for each in self._own if not each.startswith(inside)} | {path}
        self._set_aside = {p: v for p, v in self._set_aside.items() if not p.startswith(inside)}
        self._left = {p: v for p, v in self._left.items() if not p[0].startswith(inside)}
        self._carried = {p: v for p, v in self._carried.items() if not p[0].startswith(inside)}

    def _own_tables(self) -> set[str]:
        return {table for path in self._own for table in _prefixes(path)}

    def _leave(self, key: Key, path: str, table: Table) -> None:
        if not table:
            return
        self._left[path, table["kind"]] = table
        for name, inner in keys_of(key.class_of(table)).items():
            place, value = f"{path}.{name}", table.get(name)
            if inner.kinds and isinstance(value, dict):
                self._leave(inner, place, value)
            elif inner.control and not inner.holds_tables and place not in self._set_aside:
                self._carried.pop((place, inner.control.title), None)
                if place in self._own or value not in (None, dump(inner.default)):
                    self._carried[place, inner.control.title] = value

    def _enter(
        self, data: Table, key: Key, path: str, kinds: Mapping[str, str]
    ) -> tuple[Table, dict[str, Any]]:
        """With the table as it was left, and the settings that it should take over."""
        came_along, carried = _value(data, path), {}
        for name, value in self._left.get((path, kinds[path]), {}).items():
            if name not in came_along:
                data = edited(data, f"{path}.{name}", value)
        for name, inner in keys_of(key.kinds[kinds[path]]).items():
            place = f"{path}.{name}", inner.control.title if inner.control else ""
            if name not in came_along and place in self._carried:
                carried[place[0]] = self._carried[place]
        return data, carried

    def _with_those_that_fit(
        self, data: Table, wanted: Mapping[str, Any]
    ) -> tuple[Table, list[str]]:
        # Some fit only together, as a large μ does with a larger β.
        whole = refitted(with_values(data, wanted.items()))
        # A mistake that is there anyway is no reason to give anything up.
        if _is_valid(whole) or not _is_valid(data):
            self._set_aside = {p: v for p, v in self._set_aside.items() if p not in wanted}
            return whole, []
        notices = []
        for path, value in wanted.items():
            if _is_valid(trial := refitted(edited(data, path, value))):
                data = trial
                self._set_aside.pop(path, None)
            elif path not in self._set_aside:
                self._set_aside[path] = value
                notices.append(
                    f"The setting of “{title_of(data, path)}” does not work with this choice, so "
                    "its default stands in until it does."
                )
        return data, notices


def _without_presets_proxies(old: Table, new: Table) -> Table:
    """A preset's proxy stands for the preset's constraint, and goes when that is replaced."""

    def pairs(data: Table) -> list[tuple[str, str]]:
        lines = (_value(data, f"problem.{name}") or () for name in ("subject_to", "proxies"))
        return list(zip(*lines, strict=False))

    gone = set(pairs(old)) - set(pairs(new))
    if not gone:
        return new
    theirs = {pair for each in presets_of(new["lab"]) for pair in pairs(dump(each.experiment))}
    stale = {proxy for _, proxy in gone & theirs}
    kept = ["" if proxy in stale else proxy for proxy in new["problem"].get("proxies", ())]
    return edited(new, "problem.proxies", kept if any(kept) else []) if stale else new


def _dependants(data: Table, kinds: Mapping[str, str]) -> list[str]:
    """The paths whose defaults depend on a kind that changes."""
    paths = []
    for path, kind in kinds.items():
        key, holder = locate(data, path) or (None, {})
        if key and key.control and (holder.get(key.name) or {}).get("kind") != kind:
            # A formula is meant as it is typed, on no domain but the user's.
            paths += ["domain"] if kind == "typed" else []
            paths += ["domain", "start"] if kind.startswith("table_") else []
            paths += [path.removesuffix(key.name) + name for name in key.control.resets]
    return list(dict.fromkeys(paths))


def _prefixes(path: str) -> list[str]:
    parts = path.split(".")
    return [".".join(parts[: count + 1]) for count in range(len(parts))]


def _value(data: Table, path: str) -> Any:
    key, holder = locate(data, path) or (None, {})
    return key and holder.get(key.name)


def _is_default(data: Table, path: str) -> bool:
    whole = with_defaults(data)
    return whole is not None and with_defaults(edited(data, path, None)) == whole


def _is_valid(data: Table) -> bool:
    try:
        validate(data)
    except PltoolError:
        return False
    return True
