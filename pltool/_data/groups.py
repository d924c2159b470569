"""Who belongs to which group."""

from itertools import pairwise

import numpy as np
import pandas as pd

from pltool._data.schema import Grouping
from pltool._data.table import find_column, matching_column
from pltool._data.values import FEW, levels_of, number_of, number_text, numbers_of
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.arrays import Integers
from pltool._engine.core.errors import FieldError

MAX_GROUPS = 50
BLANK = -2
UNSEEN = -1


def group_codes(grouping: Grouping, column: pd.Series) -> Integers:
    """Each row's position in `names`, or BLANK, or UNSEEN."""
    levels = levels_of(_binned(column, grouping.cuts))
    positions = {"": BLANK} | {key: position for position, key in enumerate(grouping.keys)}
    return levels.per_row(positions.get(key, UNSEEN) for key in levels.keys)


def parse_group(frame: pd.DataFrame, request: str) -> tuple[str, tuple[float, ...]]:
    """The column and the cuts in `sex` or `age:30,50`."""
    name, colon, tail = request.rpartition(":")
    if not colon or matching_column(frame, request) or not matching_column(frame, name):
        return find_column(frame, request, "group"), ()
    cuts = [number_of(part.strip()) for part in tail.split(",")]
    if None in cuts:
        raise FieldError("group", f"bins are numbers, as in {name}:30,50, not {quoted(tail)}.")
    return find_column(frame, name, "group"), tuple(sorted({c for c in cuts if c is not None}))


def blank_rows(column: pd.Series, cuts: tuple[float, ...]) -> np.ndarray:
    return group_codes(Grouping(str(column.name), (), (), cuts), column) == BLANK


def fit_grouping(
    column: pd.Series, cuts: tuple[float, ...] = (), categorical: bool = False
) -> Grouping:
    name = str(column.name)
    if not cuts and not categorical and (offer := offer_bins(column)):
        raise FieldError(
            "group", f"{quoted(name)} is a measurement, not a set of groups. Bin it, as in {offer}."
        )
    levels = levels_of(_binned(column, cuts))
    groups = {key: text for key, text in levels.spellings.items() if key}
    if len(groups) > MAX_GROUPS:
        raise FieldError(
            "group",
            f"{quoted(name)} has {counted(len(groups), 'value')}, and the limit is {MAX_GROUPS} "
            "groups. Merge some, or choose another column.",
        )
    if len(groups) < 2:
        raise FieldError(
            "group",
            f"{quoted(name)} has only the group {listed(groups.values())}, and a fairness rule is "
            f"undefined without a second. Choose {'other bins' if cuts else 'another column'}.",
        )
    bins = _bin_names(cuts) if cuts else []
    keys = sorted(groups, key=lambda k: (bins.index(groups[k]) if cuts else number_of(k) or 0, k))
    return Grouping(name, tuple(groups[key] for key in keys), tuple(keys), cuts)


def offer_bins(column: pd.Series) -> str | None:
    """For a continuous column, a request such as `age:31,44` for bins of about equal size."""
    numbers, stray = numbers_of(column)
    numbers = numbers[~np.isnan(numbers)]
    if len(stray) > len(numbers) or len(distinct := pd.unique(numbers)) <= FEW:
        return None
    thirds = np.quantile(numbers, [1 / 3, 2 / 3], method="lower")
    cuts = np.unique(np.maximum(thirds, np.partition(distinct, 1)[1]))  # No bin is empty.
    return f"{column.name}:{','.join(map(number_text, cuts))}"


def _bin_names(cuts: tuple[float, ...]) -> list[str]:
    edges = list(map(number_text, cuts))
    between = [f"{low} to under {high}" for low, high in pairwise(edges)]
    return [f"under {edges[0]}", *between, f"{edges[-1]} and over"]


def _binned(column: pd.Series, cuts: tuple[float, ...]) -> pd.Series:
    if not cuts:
        return column
    numbers, stray = numbers_of(column)
    if len(stray):
        raise FieldError(
            "group",
            f"bins need numbers, but {quoted(column.name)} holds {listed(stray.unique())}. "
            "Correct them, or leave the bins out.",
        )
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers, side="right"))
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(_bin_names(cuts))))
