"""Columns that say nothing but who is in which group: copies, dummies, and parts of a crossing."""

from collections import Counter
from collections.abc import Iterable
from math import lgamma, log

import numpy as np
import pandas as pd

from pltool._data.values import levels_of
from pltool._engine.core.arrays import Integers

_COINCIDENCE = 0.05
"""A column that is this likely to follow the groups when it is shuffled may do so by chance."""
_FIRST_ROWS = 1000


def restates(column: pd.Series, groups: Integers) -> bool:
    """Whether it varies, but within no group. `groups` has each row's, counted from 0."""
    if pd.api.types.is_numeric_dtype(column):  # These need no hashing, and a rare dummy hides.
        numbers = column.to_numpy(dtype=np.float64, na_value=np.nan)
        filled = ~np.isnan(numbers)
        if not _is_constant_within(numbers[filled], groups[filled]):
            return False
    elif len(column) > _FIRST_ROWS:  # Most columns vary within a group in their first rows.
        first, filled = _values(column.iloc[:_FIRST_ROWS])
        if not _is_constant_within(first[filled], groups[:_FIRST_ROWS][filled]):
            return False
    values, filled = _values(column)
    # A blank may be a dummy's 0, or a gap in a copy.
    return _follows(values, groups) or _follows(values[filled], groups[filled])


def _values(column: pd.Series) -> tuple[Integers, np.ndarray]:
    levels = levels_of(column)
    return levels.codes, levels.per_row(map(bool, levels.keys))


def _is_constant_within(values: np.ndarray, groups: Integers) -> bool:
    of_group = np.zeros(groups.max(initial=0) + 1, dtype=values.dtype)
    of_group[groups] = values
    return np.array_equal(of_group[groups], values)


def _follows(values: Integers, groups: Integers) -> bool:
    if not _is_constant_within(values, groups):
        return False
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    # Of all orders of its values, count those in which groups of one size only trade values.
    trades = sum(_log_orders(Counter(values[first[sizes == size]]).values()) for size in set(sizes))
    return trades - _log_orders(np.bincount(values)) < log(_COINCIDENCE)


def _log_orders(counts: Iterable[int]) -> float:
    """The logarithm of the multinomial coefficient."""
    counts = list(counts)
    return lgamma(sum(counts) + 1) - sum(lgamma(count + 1) for count in counts)
