"""Where a table starts in its file, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pltool._data.values import NO_NUMBER, key_of
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.errors import PltoolError

Row = list[str]
_NUMERAL = re.compile(r"[-+−(]?[$€£¥]? ?[-+−]?[.,]?\d[\d.,\s'’]*([eE][-+]?\d+)? ?[-%$€£¥)]?")


@dataclass(frozen=True)
class Layout:
    width: int
    header: Row | None
    first_row: int
    """The position of the first row of data."""


def find_layout(rows: list[Row], known: Sequence[str], notices: list[str]) -> Layout:
    """Reads the first rows of a file. `known` are column names that mark a header."""
    filled = [index for index, row in enumerate(rows) if any(row) and not is_remark(row)]
    if not filled:
        raise PltoolError("it is empty. Choose a file with a table in it.")
    # Later rows win a tie, because titles come first.
    width = Counter(len(rows[index]) for index in reversed(filled)).most_common(1)[0][0]
    body = [rows[index] for index in filled if len(rows[index]) == width]
    used = sum(map(any, zip(*body, strict=True)))
    usual = sorted(sum(map(bool, row)) for row in body)[len(body) // 2]
    start = next(i for i in filled if sum(map(bool, rows[i])) > min(used / 2, usual - 1))
    following = [index for index in filled if index > start]
    below = [rows[i] for i in following if len(rows[i]) == width and rows[i] != rows[start]]

    # Group names, the column names and their units may each have a row.
    headings = [start]
    if _is_header(rows[start], below, known):
        for index in following[:5]:
            if not _is_heading(rows[index], below[len(headings) :]):
                break
            headings.append(index)
        chosen = max(headings, key=lambda index: len(set(rows[index]) - {""}))
        layout = Layout(width, _fitted(rows[chosen], body, width), headings[-1] + 1)
    else:
        chosen, layout = start, Layout(width, None, start)
    skipped = [row for i, row in enumerate(rows[: layout.first_row]) if any(row) and i != chosen]
    if skipped:
        lines = listed((" ".join(filter(None, row)) for row in skipped), limit=3)
        notices.append(f"Skipped {counted(len(skipped), 'line')} above the data: {lines}.")
    return layout


def is_remark(row: Row) -> bool:
    """A comment, or the fence around a table copied from Markdown."""
    return row[0].startswith(("# ", "```")) and not any(map(_is_numeral, row[1:])) and len(row) < 3


def _is_numeral(cell: str) -> bool:
    return bool(_NUMERAL.fullmatch(cell))


def _says_something(cell: str) -> bool:
    return key_of(cell) not in ("", *NO_NUMBER)


def _evidence(row: Row, below: list[Row]) -> Counter[str]:
    """How the cells of a row compare with the columns under them."""
    found: Counter[str] = Counter()
    for cell, column in zip(row, zip(*below[:200], strict=True), strict=False):
        cells = list(filter(_says_something, column))
        if not cells or not _says_something(cell):
            continue
        if sum(map(_is_numeral, cells)) > 0.6 * len(cells):
            found["number" if _is_numeral(cell) else "word over numbers"] += 1
        elif key_of(cell) in map(key_of, cells):
            found["recurs"] += 1
        elif len(set(cells)) <= len(cells) / 10:
            found["new word"] += 1
    return found


def _is_header(row: Row, below: list[Row], known: Sequence[str]) -> bool:
    matches = set(map(key_of, row)) & set(map(key_of, known))
    if len(matches) > min(len(row), len(known)) / 2:
        return True
    if len(row) > 2 and row == [str(position) for position in range(len(row))]:
        return True  # As pandas names the columns of an array.
    found = _evidence(row, below)
    if found["word over numbers"]:
        whole = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 5]
        if len(whole) > 2 and all(b == a + 1 for a, b in pairwise(whole)):
            return True  # Years or positions, beside a named column.
        return (
            found["word over numbers"] + found["new word"] > found["recurs"] + found["number"] / 8
        )
    if not found:
        return not any(map(_is_numeral, row)) and (bool(matches) or not known)
    return found["new word"] > found["recurs"] + found["number"] / 4


def _is_heading(row: Row, below: list[Row]) -> bool:
    if set(row) <= {"", "-", "–", "—"}:
        return True  # A row of units in which no column has one.
    found = _evidence(row, below)
    return found["word over numbers"] > 0 and not found["number"] and not found["recurs"]


def _fitted(header: Row, body: list[Row], width: int) -> Row:
    """The header at the rows' width, where only a trailing separator tells them apart."""
    if any(header[width:]) or any(any(row[len(header) :]) for row in body):
        raise PltoolError(
            f"its header has {counted(len(header), 'name')}, but its rows have "
            f"{counted(width, 'cell')}. Name every column, and quote cells that hold the separator."
        )
    return (header + [""] * width)[:width]


def numbered(width: int) -> list[str]:
    return [f"column_{position + 1}" for position in range(width)]


def unique_names(header: Row, notices: list[str]) -> list[str]:
    wanted = [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in header]
    names: list[str] = []
    for given, default in zip(wanted, numbered(len(header)), strict=True):
        name, copy = given or default, 1
        while name in names or (name != given and name in wanted):
            copy += 1
            name = f"{given or default}_{copy}"
        if given and name != given:
            notices.append(f"The column name {quoted(given)} repeats; one is now {quoted(name)}.")
        names.append(name)
    return names


def lined_up(width: int, known: Sequence[str], label: str | None, notices: list[str]) -> list[str]:
    """Names for a file with no header: the training table's, with or without its label."""
    if not known:
        notices.append(f"No header row was found: the columns are column_1 to column_{width}.")
        return numbered(width)
    names = [name for name in known if name != label or width == len(known)]
    if len(names) != width:
        raise PltoolError(
            f"it has no header and {counted(width, 'column')}, but the training table has "
            f"{len(known)}: {listed(known)}. Add a header row, or give the same columns in order."
        )
    without = "" if width == len(known) else f", without {quoted(label)}"
    notices.append(f"No header row was found: the columns are the training table's{without}.")
    return names
