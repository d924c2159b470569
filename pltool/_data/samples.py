"""A table with a choice of its columns, and the tables that come with pltool."""

import gzip
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from pltool._data.dataset import Dataset
from pltool._data.labels import Positive
from pltool._data.preparation import prepare
from pltool._data.simulated import CREDIT, GROUPING, LABEL, simulate
from pltool._data.table import Table, read_table
from pltool._paths import ASSETS


@dataclass(frozen=True)
class Sample:
    table: Table
    label: str
    positive: Positive
    groups: tuple[str, ...]
    credit: str
    test: Table | None = None
    drop: tuple[str, ...] = ()
    groups_as_features: bool = False

    def dataset(self, holdout: float, seed: int) -> Dataset:
        return prepare(
            self.table,
            label=self.label,
            positive=self.positive or None,
            groups=self.groups,
            drop=self.drop,
            groups_as_features=self.groups_as_features,
            test=self.test,
            holdout=holdout,
            seed=seed,
        )


@cache
def shipped_table(name: str) -> Table:
    path = ASSETS / "data" / f"{name}.csv.gz"
    return read_table(gzip.decompress(path.read_bytes()), name=name)


def synthetic(bias: float, seed: int) -> Sample:
    """The simulated applicants as a table."""
    scores, in_b, hired = simulate(bias, seed)
    frame = pd.DataFrame(scores)
    frame[GROUPING.column] = np.take(GROUPING.names, in_b)
    frame[LABEL.column] = np.take(LABEL.names, hired)
    return Sample(Table(frame), LABEL.column, LABEL.names[1], (GROUPING.column,), CREDIT)
