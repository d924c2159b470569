"""What is learned from a table is kept as plain JSON data, and checked when it is loaded."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from pltool._engine.core.errors import FieldError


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
