"""model.json: plain numbers and text, with a version."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np

from pltool._data.schema import Schema, Stored
from pltool._engine.core.errors import FieldError, PltoolError
from pltool._engine.fairness.models import Model
from pltool._labs.fairness.study import Study

_FORMAT, _VERSION = "pltool model", 2
MAX_MODEL_BYTES = 200_000_000


@dataclass(frozen=True, kw_only=True)
class Member(Stored):
    share: Annotated[float, {"gt": 0, "le": 1}]
    weights: tuple[tuple[float, ...], ...]
    biases: tuple[float, ...]
    outputs: tuple[float, ...]

    @classmethod
    def of(cls, model: Model, share: float = 1.0) -> Self:
        return cls(
            share=share,
            weights=tuple(map(tuple, model.weights.tolist())),
            biases=tuple(model.biases.tolist()),
            outputs=tuple(model.outputs.tolist()),
        )

    @property
    def model(self) -> Model:
        return Model(np.array(self.weights), np.array(self.biases), np.array(self.outputs))


@dataclass(frozen=True, kw_only=True)
class SavedModel(Stored):
    format: Literal["pltool model"] = "pltool model"
    version: Literal[1, 2] = 2
    rule: str
    seed: Annotated[int, {"ge": 0}]
    draws: tuple[Annotated[int, {"ge": 0, "lt": 2**32}], ...] = ()
    """For each batch of rows. Version 1 has none."""
    table: Schema
    mixture: tuple[Member, ...]
    single: Member

    def __post_init__(self) -> None:
        width = len(self.table.encoder.names)
        for member in (*self.mixture, self.single):
            units = len(member.outputs) + 1
            if [*map(len, member.weights)] != [width] * units or len(member.biases) != units:
                raise ValueError(f"the weights do not fit the {width} features")
        if abs(sum(member.share for member in self.mixture) - 1) > 1e-9:
            raise ValueError("the mixture's shares do not sum to 1")

    @classmethod
    def of(cls, study: Study, schema: Schema) -> Self:
        delivered, draws = study.delivery.candidates.mixture, study.delivery.draws
        mixture = tuple(map(Member.of, delivered.models, delivered.shares.tolist()))
        single = Member.of(study.fit.single.mixture.models[0])
        return cls(
            rule=str(study.rule),
            seed=study.seed,
            draws=draws,
            table=schema,
            mixture=mixture,
            single=single,
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        remedy = "Give the model.json that pltool fair wrote."
        try:
            with path.open("rb") as file:
                text = file.read(MAX_MODEL_BYTES + 1)
        except OSError as error:
            raise FieldError(
                "MODEL", f"{path} cannot be read: {error.strerror}. {remedy}"
            ) from None
        if len(text) > MAX_MODEL_BYTES:
            limit = f"the limit of {MAX_MODEL_BYTES // 10**6} MB"
            raise FieldError("MODEL", f"{path} is past {limit}. {remedy}")
        try:
            data = json.loads(text)
        except json.JSONDecodeError as error:
            raise FieldError(
                "MODEL", f"{path} is not a whole pltool model, as JSON: {error}. {remedy}"
            ) from None
        except (ValueError, RecursionError):
            data = None
        if not isinstance(data, dict) or data.get("format") != _FORMAT:
            raise FieldError("MODEL", f"{path} is not a whole pltool model. {remedy}")
        if data.get("version") not in range(1, _VERSION + 1):
            raise FieldError(
                "MODEL",
                f"{path} is not of a version up to {_VERSION}. Upgrade pltool, or train again.",
            )
        try:
            return cls.from_data(data)
        except PltoolError as error:
            problem = str(error).replace("savedmodel.", "savedmodel, at ", 1)
            raise FieldError("MODEL", problem.replace("savedmodel", str(path), 1)) from None

    def to_json(self) -> str:
        return json.dumps(self.to_data(), allow_nan=False) + "\n"
