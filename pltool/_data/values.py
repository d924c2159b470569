"""What a cell means: its number, whether it is blank, and which spellings are the same value."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pltool._engine.core.arrays import Array, Integers

BLANKS = ("", "?", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
NOT_AVAILABLE = ("na", "n/a", "nan", "null")
"""Missing in a label or among numbers, but an ordinary value elsewhere: NA may be Namibia."""
NO_NUMBER = (*NOT_AVAILABLE, "none", "-", "–", "—", ".")
FEW = 20
"""Up to this many different numbers may be codes rather than measurements."""

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
_TYPOGRAPHY = str.maketrans("−–—‘’“”", "---''\"\"", "\u200b\ufeff")
_WORDS = {"true": 1.0, "false": 0.0} | {word.lower(): np.nan for word in (*BLANKS, *NO_NUMBER)}
_NO_CELLS = pd.Series([], dtype=object)
_LARGEST = 1e100  # Beyond it a variance could overflow.


def number_of(text: str) -> float | None:
    return number if _NUMBER.fullmatch(text) and abs(number := float(text)) < _LARGEST else None


def number_text(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def key_of(value: object) -> str:
    """The same for every spelling of a value (`Yes `, `yes.`; `1`, `1.0`), and empty if blank."""
    text = " ".join(unicodedata.normalize("NFKC", str(value)).translate(_TYPOGRAPHY).split())
    if text in BLANKS:
        return ""
    number = number_of(text)
    return number_text(number) if number is not None else text.casefold().removesuffix(".") or text


@dataclass(frozen=True)
class Levels:
    """The different values of a column, commonest first."""

    keys: list[str]
    names: list[str]
    """Each value's commonest spelling."""
    counts: Integers
    codes: Integers
    """Each row's position in `keys`."""

    @property
    def spellings(self) -> dict[str, str]:
        return dict(zip(self.keys, self.names, strict=True))

    def per_row(self, per_level: Iterable[Any]) -> Any:
        return np.array(list(per_level))[self.codes]


def _factorized(column: pd.Series) -> tuple[Integers, list[Any]]:
    if isinstance(values := column.array, pd.Categorical):
        return values.codes.astype(np.intp), values.categories.tolist()
    codes, found = pd.factorize(column)
    return codes, found.tolist()


def as_categories(column: pd.Series) -> pd.Series:
    """The same values, hashed once for all the steps that follow."""
    codes, found = _factorized(column)
    categories = pd.Categorical.from_codes(codes, pd.Index(found, dtype=object), validate=False)
    return pd.Series(categories, name=column.name)


def levels_of(column: pd.Series) -> Levels:
    codes, found = _factorized(column)
    spellings = ["", *(str(value).strip() for value in found)]  # Missing has code -1.
    counts = np.bincount(codes + 1, minlength=len(spellings))
    positions: dict[str, int] = {}
    names: list[str] = []
    merged = np.zeros(len(spellings), dtype=np.intp)
    for index in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist():
        merged[index] = position = positions.setdefault(key_of(spellings[index]), len(positions))
        if position == len(names):
            names.append(spellings[index])
    keys = list(positions)
    totals = np.bincount(merged, counts)[: len(keys)].astype(np.intp)
    order = np.lexsort((np.array(keys, dtype=object), -totals))
    rank = np.argsort(order)
    codes = rank[merged[codes + 1]]
    return Levels([keys[i] for i in order], [names[i] for i in order], totals[order], codes)


def as_written(keys: Iterable[str], column: pd.Series) -> tuple[str, ...]:
    """Values of the column, each in its commonest spelling there."""
    spellings = levels_of(column).spellings
    return tuple(spellings[key] for key in keys)


def numbers_of(column: pd.Series) -> tuple[Array, pd.Series]:
    """The column as float64 with NaN for what is no number, and the cells that hold other text."""
    if pd.api.types.is_numeric_dtype(column):
        # A column of a matrix that is stored by rows would be slow in every later pass.
        numbers = np.ascontiguousarray(column.to_numpy(dtype=np.float64, na_value=np.nan))
        if (huge := np.abs(numbers) >= _LARGEST).any():
            return np.where(huge, np.nan, numbers), column[huge]
        return numbers, _NO_CELLS
    codes, found = _factorized(column)
    texts = [*(str(value).strip().lower() for value in found), ""]  # Missing has code -1.
    numbers = np.array([_WORDS.get(text, number_of(text)) for text in texts], dtype=np.float64)
    stray = np.isnan(numbers) & [text not in _WORDS for text in texts]
    return numbers[codes], column[stray[codes]]


def safe_text(text: str) -> str:
    """The text as a CSV cell that a spreadsheet will not run as a formula."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and number_of(text.strip()) is None
    return f"'{text}" if is_formula or text.startswith(("\t", "\r")) else text
