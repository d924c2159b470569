"""A file's bytes, and a text table as delimited UTF-8."""

import csv
import re
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from pltool._engine.core.errors import PltoolError
from pltool._text import WINDOWS, decoded

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_SHEET_CELLS = 50_000_000
HEAD_BYTES = 1_000_000

_SEPARATORS = "\t;,|"  # In order of preference: a comma may also be a decimal mark.


class Text(NamedTuple):
    """A table as delimited UTF-8."""

    data: bytes
    separator: str
    sheet: str = ""
    rows_above: int = 0
    """The empty ones at the top of the sheet, which `data` leaves out."""


def contents(source: bytes | str | Path) -> bytes:
    data = source if isinstance(source, bytes) else _read(Path(source))
    check_size(len(data))
    return data


def delimited(data: bytes, notices: list[str]) -> Text:
    data = _as_utf8(data, notices)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS + 1:
        raise PltoolError(f"it has more than {MAX_ROWS:,} rows. Use a sample of them.")
    dialect = _dialect(data[:HEAD_BYTES].decode(errors="ignore"))
    separator = dialect.delimiter
    if separator == " ":
        data = re.sub(rb"(?m)^ +| +(?=[ \r\n])", b"", data)  # Columns lined up with spaces.
    elif dialect.skipinitialspace:
        data = data.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
    return Text(data, separator)


def _read(path: Path) -> bytes:
    try:
        check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise PltoolError(f"it cannot be opened ({error.strerror}). Check the path.") from None


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PltoolError(f"it holds more than {MAX_BYTES // 10**6} MB. Use fewer rows or columns.")


def _as_utf8(data: bytes, notices: list[str]) -> bytes:
    reading = decoded(data)
    if reading is None:
        raise PltoolError("it is neither a text table nor a workbook. Save it as CSV UTF-8.")
    text, encoding = reading
    if encoding == WINDOWS:
        notices.append("Read as Windows-1252. If letters look wrong, save the file as CSV UTF-8.")
    return text.replace("\0", "").encode()


def _dialect(head: str) -> type[csv.Dialect]:
    # Titles, footnotes and quoted text mislead the sniffer, so it sees the bare middle rows.
    bare = re.sub(r'"[^"]*"', "x", head).replace("'", "")
    bare = re.sub(" +", " ", bare)
    lines = [line.strip(" ")[:20_000] for line in re.split(r"[\r\n]+", bare) if line.strip()]
    sample = "\n".join(lines[len(lines) // 3 : len(lines) - len(lines) // 4][:50]).replace('"', "")
    sniffer = csv.Sniffer()
    # Where two would fit the rows, as with a list in a cell, the true one fits the header too.
    sniffer.preferred = sorted(_SEPARATORS, key=lambda mark: -_even_run(lines[:100], mark))
    try:
        return sniffer.sniff(sample, _SEPARATORS if set(sample) & set(_SEPARATORS) else " ")
    except csv.Error:
        return csv.excel  # One column, or uneven rows, which are refused when they are read.


def _even_run(lines: list[str], mark: str) -> int:
    """The most lines in a row that hold the mark equally often."""
    runs = groupby(line.count(mark) for line in lines)
    return max((len(list(run)) for count, run in runs if count), default=0)
