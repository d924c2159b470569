"""From plain data to an experiment, or to one message that names the field and the remedy."""

import reprlib
from collections.abc import Mapping
from datetime import date, time
from functools import cache
from typing import Any

import numpy as np
from pydantic_core import SchemaValidator, ValidationError

from pltool._data.hints import schema_of
from pltool._engine.core.errors import FieldError, PltoolError, suggest
from pltool._engine.core.parameters import LARGEST_COORDINATE, NamedNumbers
from pltool._engine.core.user_code import PLACEHOLDER
from pltool._experiment.migrations import migrated
from pltool._experiment.schema import SHOW, Key, Table, dump, keys_of
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment

_REMEDIES = {
    "greater_than": "it must be above {gt}",
    "greater_than_equal": "it must be at least {ge}",
    "less_than_equal": "the limit is {le}",
    "finite_number": "it must be a finite number",
    "float_parsing": "it must be a number, written with a decimal point",
    "float_type": "it must be a number",
    "int_from_float": "it must be a whole number",
    "int_parsing": "it must be a whole number",
    "int_type": "it must be a whole number",
    "string_type": "it must be text, in quotes",
    "bool_parsing": "it must be true or false",
    "literal_error": "choose {expected}",
}


def validate(data: Mapping[str, Any]) -> Experiment:
    lab = data.get("lab")
    if not isinstance(lab, str) or lab not in LABS:
        problem = "it is missing." if lab is None else f"{reprlib.repr(lab)} is not a lab."
        raise FieldError("lab", f"{problem} {suggest(str(lab).lower(), LABS)}")
    with np.errstate(all="ignore"):
        return build(LABS[lab], migrated(data, lab), "")


def with_defaults(data: Table) -> Table | None:
    """With every default spelled out and no `show` table, or None if it would be refused."""
    try:
        return dump(validate({name: value for name, value in data.items() if name != SHOW}))
    except PltoolError:
        return None


def build(cls: Any, table: Mapping[str, Any], prefix: str) -> Any:
    keys, values = keys_of(cls), {}
    for name, value in table.items():
        if name not in keys:
            raise FieldError(
                f"{prefix}{name}", f"there is no such key. {suggest(str(name).lower(), keys)}"
            )
        if value is not None:
            values[name] = _read(cls, keys[name], value, prefix + name)
    try:
        return cls(**values)
    except FieldError as error:
        raise FieldError(prefix + error.field, error.problem) from None


def _read(cls: Any, key: Key, value: Any, path: str) -> Any:
    if key.holds_named_numbers:
        return _read_named_numbers(cls, key, value, path)
    if not key.is_list:
        return _read_one(cls, key, value, path)
    if isinstance(value, str) and key.types == (str,):
        value = [value]
    if not isinstance(value, list | tuple):
        raise FieldError(path, f"{reprlib.repr(value)} is not a list. Write it as [a, b, …].")
    if len(value) > key.limits.get("max_length", float("inf")):
        raise FieldError(
            path, f"the limit is {key.limits['max_length']} entries, not {len(value)}."
        )
    return tuple(_read_one(cls, key, item, f"{path}.{index}") for index, item in enumerate(value))


def _read_named_numbers(cls: Any, key: Key, value: Any, path: str) -> NamedNumbers:
    if not isinstance(value, Mapping):
        raise FieldError(path, f"{reprlib.repr(value)} is not a table. Write it as {{ a = 0.5 }}.")
    if len(value) > key.limits["max_length"]:
        raise FieldError(path, f"the limit is {key.limits['max_length']} names, not {len(value)}.")
    return NamedNumbers(
        {str(name): _read_one(cls, key, item, f"{path}.{name}") for name, item in value.items()}
    )


def _read_one(cls: Any, key: Key, value: Any, path: str) -> Any:
    shown = reprlib.repr(value)
    if key.holds_tables:
        if not isinstance(value, Mapping):
            return _read_python(key, value, path)
        kind = value.get("kind")
        if key.kinds and kind is not None and str(kind) not in key.kinds:
            remedy = suggest(str(kind).lower(), key.kinds)
            raise FieldError(f"{path}.kind", f"{reprlib.repr(kind)} is not a kind here. {remedy}")
        chosen = key.class_of({"kind": str(kind)})
        for name in value.keys() - keys_of(chosen).keys():
            if owners := [other for other, each in key.kinds.items() if name in keys_of(each)]:
                raise FieldError(
                    f"{path}.{name}",
                    f"{chosen.kind} has no such key. "
                    f"Leave it out, or set {path}.kind to {' or '.join(owners)}.",
                )
        return build(chosen, value, f"{path}.")
    if isinstance(value, bool) and key.types != (bool,):
        raise FieldError(path, f"{shown.lower()} is not allowed here. Give a number or text.")
    try:
        return _validator(cls, key.name).validate_python(value)
    except ValidationError as failure:
        error = failure.errors()[0]
        template = _REMEDIES.get(error["type"])
        limits = {name: _in_full(limit) for name, limit in error.get("ctx", {}).items()}
        remedy = template.format(**limits) if template else error["msg"].lower()
        place = ".".join(map(str, (path, *error["loc"])))
        shown = reprlib.repr(error["input"] if error["loc"] else value)
        raise FieldError(place, f"{shown} is not allowed: {remedy}.") from None


def _in_full(limit: Any) -> str:
    """A rounded limit could equal the value that it refuses."""
    return f"{limit:,}".removesuffix(".0") if isinstance(limit, int | float) else str(limit)


def _read_python(key: Key, value: Any, path: str) -> Any:
    """Text is never looked up or run, so only a Python caller can supply code."""
    if isinstance(value, str) and value.startswith(PLACEHOLDER):
        raise FieldError(
            path,
            f"{reprlib.repr(value.removeprefix(PLACEHOLDER))} was a Python object, which no file "
            "or link can hold. Pass it to pltool.run again, or give a table with a kind.",
        )
    example = "kind" if key.kinds else next(iter(keys_of(key.types[0])))
    remedy = f"Set its keys, such as {path}.{example}."
    if isinstance(value, str | int | float | list | date | time):
        raise FieldError(path, f"{reprlib.repr(value)} is not a table. {remedy}")
    if not (adapter := key.control and key.control.from_python):
        raise FieldError(path, f"this lab takes no Python object here, only a table. {remedy}")
    try:
        return adapter(value)
    except PltoolError as error:
        raise FieldError(path, str(error)) from None


@cache
def _validator(cls: type, name: str) -> SchemaValidator:
    """Validates one plain value, or one item of a list or of a table of numbers."""
    key = keys_of(cls)[name]
    hint, limits = key.types[0], key.limits
    if key.holds_named_numbers:
        hint, limits = float, {}
    elif key.is_list:
        limits = {"ge": -LARGEST_COORDINATE, "le": LARGEST_COORDINATE} if hint is float else {}
    return SchemaValidator(schema_of(hint, **limits), {"coerce_numbers_to_str": True})
