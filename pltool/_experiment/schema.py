"""What the experiment classes say about their own fields."""

from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from pltool._engine.core.parameters import Control, NamedNumbers
from pltool._engine.core.user_code import PLACEHOLDER, FromPython, name_of

Table = dict[str, Any]
"""An experiment, or a part of one, as plain data."""
SHOW = "show"
"""The key, beside an experiment's own, of the table that says how it is shown."""


@dataclass(frozen=True)
class Key:
    name: str
    types: tuple[Any, ...]
    """What the value may be or, for a list, what each item may be."""
    is_list: bool
    optional: bool
    default: Any
    control: Control | None
    limits: dict[str, float]

    @property
    def holds_tables(self) -> bool:
        return is_dataclass(self.types[0])

    @property
    def holds_named_numbers(self) -> bool:
        return self.types == (NamedNumbers,)

    @property
    def kinds(self) -> dict[str, Any]:
        """The class of each kind of table."""
        return {cls.kind: cls for cls in self.types if hasattr(cls, "kind")}

    @property
    def words(self) -> tuple[str, ...]:
        return get_args(self.types[0]) if get_origin(self.types[0]) is Literal else ()

    @property
    def default_class(self) -> Any:
        return type(self.default) if is_dataclass(self.default) else self.types[0]

    def class_of(self, table: Table) -> Any:
        return self.kinds.get(table.get("kind", ""), self.default_class)


def _alternatives(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _key_fields(component: Any) -> list[Field[Any]]:
    return [field for field in fields(component) if "attachment" not in field.metadata]


@cache
def keys_of(cls: type) -> dict[str, Key]:
    hints, keys = get_type_hints(cls), {}
    for field in _key_fields(cls):
        alternatives = _alternatives(hints[field.name])
        types = tuple(each for each in alternatives if each is not NoneType)
        is_list = get_origin(types[0]) is tuple
        limits = dict(field.metadata)
        keys[field.name] = Key(
            name=field.name,
            types=_alternatives(get_args(types[0])[0]) if is_list else types,
            is_list=is_list,
            optional=NoneType in alternatives,
            default=None if field.default is MISSING else field.default,
            control=limits.pop("control", None),
            limits=limits,
        )
    return keys


def plain(value: Any) -> Any:
    """A Python caller's arrays, tuples and mappings, as the lists and tables of a file."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return [*map(plain, value)] if isinstance(value, list | tuple) else value


def dump(value: Any) -> Any:
    """Every value spelled out. TOML has no null, so an unset key is left out."""
    if isinstance(value, FromPython):
        return PLACEHOLDER + name_of(value.source)
    if isinstance(value, NamedNumbers):
        return dict(value)
    if is_dataclass(value):
        pairs = ((field.name, getattr(value, field.name)) for field in _key_fields(value))
        return {name: dump(item) for name, item in pairs if not _is_unset(item)}
    return [dump(item) for item in value] if isinstance(value, tuple) else value


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, NamedNumbers) and not value)


def holds_python(value: Any) -> bool:
    """Whether any part of it is the user's own code, which no file or link can hold."""
    if is_dataclass(value) and not isinstance(value, FromPython):
        value = tuple(getattr(value, field.name) for field in fields(value))
    if isinstance(value, tuple):
        return any(map(holds_python, value))
    return isinstance(value, FromPython)
