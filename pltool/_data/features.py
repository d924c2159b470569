"""One column of a table -> columns of numbers."""

import re
import unicodedata

import numpy as np
import pandas as pd

from pltool._data.schema import Categorical, Numeric
from pltool._data.values import FEW, levels_of, numbers_of
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.arrays import Array

MAX_LEVELS = 50
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|index|no|nr|number)\.?$|^id[\W_])|[a-z]I[dD]$")
_FARTHEST = 1e6  # In standard deviations: keeps a wild value finite in float32.


def write_feature(feature: Numeric | Categorical, column: pd.Series, out: Array) -> str | None:
    """Fills `out`, which starts as zeros, and returns a notice if there is cause."""
    if isinstance(feature, Numeric):
        return _write_numeric(feature, column, out)
    return _write_categorical(feature, column, out)


def _write_numeric(feature: Numeric, column: pd.Series, out: Array) -> str | None:
    numbers, stray = numbers_of(column)
    missing = np.isnan(numbers)
    reach = _FARTHEST * feature.scale
    out[:, 0] = np.clip(numbers - feature.mean, -reach, reach) / feature.scale
    if not missing.any():
        return None
    out[missing, 0] = 0
    if feature.flags_missing:
        out[:, 1] = missing
    such_as = f" (such as {listed(stray.unique()[:3])})" if len(stray) else ""
    return (
        f"{quoted(feature.column)} has no number in {counted(missing.sum(), 'row')}{such_as}: "
        "the training mean stands in."
    )


def _write_categorical(feature: Categorical, column: pd.Series, out: Array) -> str | None:
    found = levels_of(column)
    pooled = len(feature.levels)
    known = dict.fromkeys(feature.rare, pooled) | {key: i for i, key in enumerate(feature.levels)}
    # A saved model may have passed through a program that takes accents apart.
    known = {unicodedata.normalize("NFC", key): i for key, i in known.items()} | known
    positions = found.per_row(known.get(key, pooled) for key in found.keys)
    rows = np.flatnonzero(positions < out.shape[1])
    out[rows, positions[rows]] = 1
    unseen = [index for index, key in enumerate(found.keys) if key not in known]
    if not unseen:
        return None
    return (
        f"{quoted(feature.column)} has a value not seen in training in "
        f"{counted(found.counts[unseen].sum(), 'row')} "
        f"({listed((found.names[index] or '(blank)' for index in unseen), limit=3)}): "
        f"it counts as {'a rare value' if feature.rare else 'none of the known values'}."
    )


def fit_feature(
    column: pd.Series, categorical: bool = False, may_be_id: bool = True
) -> Numeric | Categorical | str:
    """How to encode the column, or why it is left out."""
    if categorical:
        return _fit_categorical(column)
    numbers, stray = numbers_of(column)
    numbers = numbers[~np.isnan(numbers)]
    # A few typing errors among measurements are missing values; 0, 1, 2, 3+ are categories.
    is_numeric = not len(stray) or (len(stray) <= len(numbers) / 9 and _varied(column, numbers))
    if is_numeric and len(numbers) and numbers.min() < numbers.max():
        name = str(column.name)
        if may_be_id and _is_id(name, numbers):
            return "it looks like an ID"
        scale, missing = float(numbers.std()) or 1.0, len(numbers) < len(column)
        return Numeric(column=name, mean=float(numbers.mean()), scale=scale, flags_missing=missing)
    return _fit_categorical(column)


def _varied(column: pd.Series, numbers: Array) -> bool:
    is_measured = pd.api.types.is_numeric_dtype(column)
    return is_measured or len(pd.unique(numbers)) > min(FEW, len(numbers) / 2)


def _is_id(name: str, numbers: Array) -> bool:
    named = bool(_ID_NAME.search(name))
    serial = len(numbers) >= 30 and len(numbers) - 1 <= np.ptp(numbers) < 3 * len(numbers)
    is_whole = (named or serial) and (numbers == np.floor(numbers)).all()
    return bool(is_whole) and len(pd.unique(numbers)) >= len(numbers) * (0.9 if named else 1)


def _fit_categorical(column: pd.Series) -> Categorical | str:
    many_values = "it has too many different values, like an ID, a name or a date"
    if len(column) > 10_000 and column.nunique() > len(column) / 2:
        return many_values  # As below, before the cost of comparing their spellings.
    found = levels_of(column)
    if len(found.keys) < 2:
        return "it is the same in every row" if any(found.keys) else "it is empty"
    filled = sum(count for key, count in zip(found.keys, found.counts, strict=True) if key)
    common = min(int((found.counts >= np.clip(len(column) // 100, 2, 10)).sum()), MAX_LEVELS)
    if len(found.keys) > max(filled / 2, FEW) or found.counts[:common].sum() < len(column) / 10:
        return many_values
    levels, rare = sorted(found.keys[:common]), sorted(found.keys[common:])
    return Categorical(column=str(column.name), levels=tuple(levels), rare=tuple(rare))
