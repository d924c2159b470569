"""Training and held-out rows, as numbers."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from pltool._data.schema import Grouping, Schema
from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.errors import FieldError
from pltool._engine.fairness.counts import Mask

Matrix = NDArray[np.float32]


@dataclass(frozen=True)
class Rows:
    features: Matrix
    favourable: Mask
    groups: Integers
    """Shape (rows, group columns): positions in each grouping's names, or UNSEEN if held out."""
    positions: Integers
    """Where each row is in its table."""
    weights: Array | None = None
    """How much each row counts, with a mean of 1."""


@dataclass(frozen=True)
class Dataset:
    train: Rows
    held_out: Rows | None
    groupings: tuple[Grouping, ...]
    schema: Schema
    warnings: tuple[str, ...]


class DataSource(Protocol):
    @property
    def credit(self) -> str: ...

    def dataset(self, holdout: float, seed: int) -> Dataset: ...


def split(strata: Integers, share: float, seed: int) -> Mask:
    """Which rows to hold out: that share of each kind of row, but never all of a kind."""
    if not 0 <= share < 1:
        raise FieldError("holdout", f"{share} is not a share. Give at least 0 and less than 1.")
    held = np.zeros(len(strata), dtype=bool)
    if share:
        shuffled = np.random.default_rng(seed).permutation(len(strata))
        order = shuffled[np.lexsort(strata[shuffled].T)]
        picked = np.diff(np.floor(share * np.arange(len(order) + 1))) > 0
        has_twin = (np.diff(strata[order], axis=0) == 0).all(axis=1)
        held[order[1:]] = picked[1:] & has_twin
    return held
