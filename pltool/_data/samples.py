"""The data sets that come with pltool."""

import gzip
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from pltool._data.labels import Positive
from pltool._data.table import Table, read_table
from pltool._engine.core.errors import FieldError
from pltool._paths import ASSETS


@dataclass(frozen=True)
class Sample:
    """A table with the choices that it is usually studied under."""

    table: Table
    label: str
    positive: Positive
    groups: tuple[str, ...]
    credit: str
    test: Table | None = None
    drop: tuple[str, ...] = ()
    groups_as_features: bool = False


@cache
def adult() -> Sample:
    credit = "Adult, by Becker and Kohavi (1996), UCI Machine Learning Repository, CC BY 4.0."
    return Sample(
        _shipped("adult-train"), "income", ">50K", ("sex",), credit, _shipped("adult-test")
    )


@cache
def german() -> Sample:
    credit = "German Credit Data, by Hofmann (1994), UCI Machine Learning Repository, CC BY 4.0."
    return Sample(_shipped("german"), "credit", "good", ("sex",), credit)


def synthetic(bias: float = 0.5, seed: int = 0, rows: int = 2_000) -> Sample:
    """Applicants with two scores. Group B's first score is lower by 2·bias standard deviations.

    The group is not a feature, so a model is a curve in the plane of the two scores.
    """
    if not 0 <= bias <= 1:
        raise FieldError("bias", f"{bias} is out of range. Give a number from 0 to 1.")
    generator = np.random.default_rng(seed)
    in_b = generator.random(rows) < 0.4
    test_score, interview, luck = generator.standard_normal((3, rows))
    test_score += 2 * bias * (0.4 - in_b)  # Everyone's mean stays at zero.
    columns = {
        "test_score": test_score,
        "interview": interview,
        "group": np.where(in_b, "B", "A"),
        "hired": np.where(test_score + interview + 0.6 * luck > 0, "yes", "no"),
    }
    table = Table(pd.DataFrame(columns))
    return Sample(table, "hired", "yes", ("group",), "Simulated applicants.")


def _shipped(name: str) -> Table:
    path = ASSETS / "data" / f"{name}.csv.gz"
    return read_table(gzip.decompress(path.read_bytes()), name=name)
