"""What is learned from a table is kept as plain JSON data, and checked when it is loaded."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pltool._engine.core.errors import FieldError

Comparison = Literal[">=", ">", "<=", "<"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def to_data(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def from_data(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            field = ".".join([cls.__name__.lower(), *map(str, first["loc"])])
            raise FieldError(field, f"{first['msg']}. The model is damaged: train again.") from None


class Label(Stored):
    column: str
    names: tuple[str, str]
    """What to call an unfavourable and a favourable decision."""
    favourable: tuple[str, ...] = ()
    unfavourable: tuple[str, ...] = ()
    threshold: tuple[Comparison, float] | None = None


class Numeric(Stored):
    """Standardised. A missing value counts as the mean, and is flagged if training had any."""

    kind: Literal["numeric"] = "numeric"
    column: str
    mean: float
    scale: float = Field(gt=0)
    flags_missing: bool

    @property
    def names(self) -> list[str]:
        return [self.column, f"{self.column} is missing"][: 1 + self.flags_missing]


class Categorical(Stored):
    """One-hot. Rare values share one more column, which unseen values join."""

    kind: Literal["categorical"] = "categorical"
    column: str
    levels: tuple[str, ...] = Field(min_length=1)
    rare: tuple[str, ...]

    @property
    def names(self) -> list[str]:
        values = [*(level or "(blank)" for level in self.levels), *["(rare)"] * bool(self.rare)]
        return [f"{self.column} = {value}" for value in values]


class Encoder(Stored):
    columns: tuple[str, ...]
    """Every column it was fitted on, used or not, in order: an array is lined up with them."""
    features: tuple[Annotated[Numeric | Categorical, Field(discriminator="kind")], ...] = Field(
        min_length=1
    )

    @property
    def names(self) -> list[str]:
        """One for each column of the matrix."""
        return [name for feature in self.features for name in feature.names]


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
