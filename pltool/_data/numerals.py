"""Columns of text -> numbers, however the file writes them: 1,234.5, 1.234,5, $12 or 40%."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
import pyarrow.compute as pc  # type: ignore[import-untyped, unused-ignore]

from pltool._data.values import BLANKS, FEW, NO_NUMBER
from pltool._data.wording import quoted
from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import PltoolError

Cells = Any
"""An Arrow array of strings."""

_PATTERN = (
    r"^[-+]?((\d+|[1-9]\d?\d?({group}\d\d\d?)*{group}\d\d\d)({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?$"
)
_WRITTEN_WITH = {
    ".": _PATTERN.format(mark=r"\.", group="[, '’]"),
    ",": _PATTERN.format(mark=",", group="[. '’]"),
}
_MISSING = [*BLANKS, "NaN", *(f(word) for word in NO_NUMBER for f in (str, str.upper, str.title))]
_SAMPLE = 2_000


def decimal_marks(cells: Cells) -> set[str]:
    """The decimal marks that the first cells prove: 1,5 proves a comma and 1,500 nothing."""
    _, point, comma = _readings(cells[:_SAMPLE])
    if not _mostly_numbers(cells):
        return set()
    proofs = {".": pc.and_not(point, comma), ",": pc.and_not(comma, point)}
    return {mark for mark, proof in proofs.items() if pc.any(proof).as_py()}


def typed(name: str, cells: Cells, marks: set[str], notices: list[str]) -> pd.Series:
    """Numbers if every cell is one or is missing, else categories. `marks` are the likely ones."""
    if not _mostly_numbers(cells):
        return _categories(cells)
    mark = next(iter(marks)) if len(marks) == 1 else _unproven_mark(name, cells, notices)
    numbers = None
    if mark == ".":
        numbers = _cast(plain := cells)
    elif not pc.any(pc.match_substring(cells, ".")).as_py():
        numbers = _cast(plain := pc.replace_substring(cells, ",", "."))
    if numbers is None:
        numbers = _cast(plain := _plainly(cells, mark))
    if numbers is None:
        return _categories(_fractions_among_text(name, cells, plain, notices))
    if plain is not cells and pc.any(pc.match_substring(cells, "%")).as_py():
        return pd.Series(_fractions(name, cells, numbers, notices))
    if (np.abs(numbers) < 2**53).all() and "." not in plain[0].as_py() and (numbers % 1 == 0).all():
        numbers = numbers.astype(np.int64)
    # Codes keep their spelling: a label may be +1, and a group 01 or NA.
    if len(pc.unique(plain[:_SAMPLE])) <= FEW:
        spellings = set(pc.unique(plain).to_pylist())
        if len(spellings) <= FEW and spellings != set(map(str, pd.unique(numbers).tolist())):
            return _categories(plain)
    return pd.Series(numbers)


def _fractions(name: str, cells: Cells, numbers: Array, notices: list[str]) -> Array:
    """Percentages as a workbook holds them, so that a sheet and its CSV give the same model."""
    unmarked = ~np.array(pc.match_substring(cells, "%")) & (np.abs(numbers) > 0)
    if unmarked.any():
        raise PltoolError(
            f"the column {quoted(name)} holds percentages, but {quoted(cells[unmarked.argmax()])} "
            "has no % and may be a fraction. Write all of the column one way."
        )
    notices.append(f"In {quoted(name)}, percentages are read as fractions: 40% is 0.4.")
    return np.round(numbers / 100, 14)  # 0.7/100 alone is not the number 0.007.


def _fractions_among_text(name: str, cells: Cells, plain: Cells, notices: list[str]) -> Cells:
    """A mistyped cell must not leave the rest of its column a hundred times as large."""
    marked = pc.match_substring(cells, "%")
    if not pc.any(marked).as_py():
        return plain
    is_number = pc.or_(*_readings(cells)[1:])
    if not pc.any(pc.and_(marked, is_number)).as_py():
        return plain
    fractions = _fractions(name, cells, _cast(pc.if_else(is_number, plain, None)), notices)
    return pc.if_else(is_number, pc.cast(pa.array(fractions), pa.string()), plain)


def _unproven_mark(name: str, cells: Cells, notices: list[str]) -> str:
    bare, point, comma = _readings(cells)
    doubtful = pc.filter(
        bare, pc.and_(pc.and_(point, comma), pc.match_substring_regex(bare, "[.,]"))
    )
    with_comma = pc.filter(doubtful, pc.match_substring(doubtful, ","))
    if len(with_comma):
        raise PltoolError(
            f"in the column {quoted(name)}, the comma in {quoted(with_comma[0])} may mark decimals "
            "or thousands. Save the table as .xlsx, or with decimal points and no thousands marks."
        )
    if len(doubtful):
        notices.append(f"In {quoted(name)}, the point in {quoted(doubtful[0])} marks decimals.")
    return "."


def _readings(cells: Cells) -> tuple[Cells, Any, Any]:
    """The cells without units, and which are numbers with a decimal point, and with a comma."""
    bare = pc.replace_substring(pc.utf8_normalize(cells, "NFKC"), "−", "-")
    bare = pc.replace_substring_regex(bare, r" ?[$€£¥%] ?", "")
    bare = pc.replace_substring_regex(bare, r"^\((.*)\)$|^(.*\d)-$", r"-\1\2")  # As in accounts.
    point, comma = (pc.match_substring_regex(bare, _WRITTEN_WITH[mark]) for mark in ".,")
    return bare, point, comma


def _mostly_numbers(cells: Cells) -> bool:
    present = pc.drop_null(_present(cells[:_SAMPLE]))
    _, point, comma = _readings(present)
    return 2 * (pc.sum(pc.or_(point, comma)).as_py() or 0) >= len(present)


def _plainly(cells: Cells, mark: str) -> Cells:
    """Numbers rewritten as 1234.5. Other cells stay as they are."""
    bare, point, comma = _readings(cells)
    from_point = pc.replace_substring_regex(bare, "[, '’]", "")
    from_comma = pc.replace_substring(pc.replace_substring_regex(bare, "[. '’]", ""), ",", ".")
    by_comma = comma if mark == "," else pc.and_not(comma, point)
    return pc.if_else(by_comma, from_comma, pc.if_else(point, from_point, cells))


def _present(cells: Cells) -> Cells:
    return pc.if_else(pc.is_in(cells, pa.array(_MISSING)), None, cells)


def _cast(cells: Cells) -> Any:
    try:
        return np.array(pc.cast(_present(cells), pa.float64()))
    except pa.ArrowInvalid:
        return None


def _categories(cells: Cells) -> pd.Series:
    return pc.dictionary_encode(cells).to_pandas()
