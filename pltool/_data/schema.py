"""What is learned from a table is kept as plain JSON data, and checked when it is loaded."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic_core import SchemaValidator, ValidationError

from pltool._data.hints import schema_of
from pltool._engine.core.errors import FieldError

Comparison = Literal[">=", ">", "<=", "<"]


class Stored:
    """A dataclass whose type hints say what its saved form may hold."""

    def to_data(self) -> dict[str, Any]:
        return {name: _plain(value) for name, value in vars(self).items()}

    @classmethod
    def from_data(cls, data: object) -> Self:
        try:
            return SchemaValidator(schema_of(cls)).validate_python(data)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join([cls.__name__.lower(), *map(str, first["loc"])])
            raise FieldError(field, f"{first['msg']}. The model is damaged: train again.") from None


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [*map(_plain, value)]
    return value.to_data() if isinstance(value, Stored) else value


@dataclass(frozen=True, kw_only=True)
class Label(Stored):
    column: str
    names: tuple[str, str]
    """What to call an unfavourable and a favourable decision."""
    favourable: tuple[str, ...] = ()
    unfavourable: tuple[str, ...] = ()
    threshold: tuple[Comparison, float] | None = None


@dataclass(frozen=True, kw_only=True)
class Numeric(Stored):
    """Standardised. A missing value counts as the mean, and is flagged if training had any."""

    kind: Literal["numeric"] = "numeric"
    column: str
    mean: float
    scale: Annotated[float, {"gt": 0}]
    flags_missing: bool

    @property
    def names(self) -> list[str]:
        return [self.column, f"{self.column} is missing"][: 1 + self.flags_missing]


@dataclass(frozen=True, kw_only=True)
class Categorical(Stored):
    """One-hot. Rare values share one more column, which unseen values join."""

    kind: Literal["categorical"] = "categorical"
    column: str
    levels: Annotated[tuple[str, ...], {"min_length": 1}]
    rare: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        values = [*(level or "(blank)" for level in self.levels), *["(rare)"] * bool(self.rare)]
        return [f"{self.column} = {value}" for value in values]


@dataclass(frozen=True, kw_only=True)
class Encoder(Stored):
    columns: tuple[str, ...]
    """Every column it was fitted on, used or not, in order: an array is lined up with them."""
    features: Annotated[tuple[Numeric | Categorical, ...], {"min_length": 1}]

    @property
    def names(self) -> list[str]:
        """One for each column of the matrix."""
        return [name for feature in self.features for name in feature.names]


@dataclass(frozen=True, kw_only=True)
class Schema(Stored):
    """All that a saved model needs in order to read a new file and answer in its labels."""

    columns: tuple[str, ...]
    label: Label
    encoder: Encoder


@dataclass(frozen=True)
class Grouping:
    """The groups of one column: its values, or the bins between `cuts`."""

    column: str
    names: tuple[str, ...]
    keys: tuple[str, ...]
    cuts: tuple[float, ...] = ()
