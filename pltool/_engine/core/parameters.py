"""One definition per parameter: validation, links and widgets are all read from these fields."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")

MAX_DIMENSION = 20
LARGEST_COORDINATE = 1e9


@dataclass(frozen=True)
class Control:
    """How a parameter is offered to people."""

    title: str
    help: str
    slider: tuple[float, float] | None = None
    """The range that a slider covers. Files and links may go beyond it."""
    linear: bool = False
    """Even slider steps, where the default is even ratios."""
    first: bool = False
    """Shown at the top, and not folded away."""
    unset: str = "auto"
    """What an optional parameter is called when it has no value."""
    resets: tuple[str, ...] = ()
    """Neighbouring keys that go back to their defaults when a menu changes this one's kind.

    Beside a plain value, they follow it only while they are at their defaults.
    """
    excludes: tuple[str, ...] = ()
    """Neighbouring keys that cannot be set beside this one, and give way to it."""
    labels: Mapping[str, str] | None = None
    """Menu entries for a parameter that is one of a few words."""
    inline: bool = False
    """Its kinds appear in the menu of the table that holds it, in place of that table's own."""
    view: bool = False
    """Changes the picture only, so nothing is recomputed."""
    from_python: Callable[[Any], Any] | None = None
    """Turns a Python object that stands in place of a table into a `FromPython`, or refuses it."""


class NamedNumbers(Mapping[str, float]):
    """A table whose keys are the user's to choose. Like all settings, it is frozen and hashable."""

    def __init__(self, values: Mapping[str, float] | None = None) -> None:
        self._values = dict(values or {})

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)


def parameter(
    default: T,
    title: str,
    help: str,
    *,
    above: float | None = None,
    least: float | None = None,
    most: float | None = None,
    longest: int | None = None,
    **control: Any,
) -> T:
    """A dataclass field with its limits, named as pydantic-core names them, and its control."""
    limits = {"gt": above, "ge": least, "le": most, "max_length": longest}
    metadata: dict[str, Any] = {name: limit for name, limit in limits.items() if limit is not None}
    metadata["control"] = Control(title, help, **control)
    return field(default=default, metadata=metadata)


def attachment() -> Any:
    """A field that is no key: no file, link or widget can set it, and none holds it."""
    return field(default=None, repr=False, metadata={"attachment": True})


def same_parameter(cls: Any, name: str) -> Any:
    """A field like the one that another component has."""
    original = cls.__dataclass_fields__[name]
    return field(default=original.default, metadata=original.metadata)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def component(cls: type[T]) -> type[T]:
    """Settings that an experiment can hold. `title` names the class in menus."""
    return dataclass(frozen=True, kw_only=True)(cls)
