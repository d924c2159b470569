"""A text file or a workbook -> delimited UTF-8."""

import csv
import io
import re
import zipfile
import zlib
from itertools import groupby
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from pltool._data.values import number_text, quoted
from pltool._engine.errors import PltoolError

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_SHEET_CELLS = 50_000_000
HEAD_BYTES = 1_000_000

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = "\t;,|"  # In order of preference: a comma may also be a decimal mark.


def delimited(source: bytes | str | Path, notices: list[str]) -> tuple[bytes, str]:
    """The table as UTF-8, and its separator."""
    data = source if isinstance(source, bytes) else _read(Path(source))
    _check_size(len(data))
    if data.startswith(_WORKBOOK_SIGNATURES):
        return _sheet_as_csv(data, notices), ","
    data = _as_utf8(data, notices)
    if max(data.count(b"\n"), data.count(b"\r")) > MAX_ROWS + 1:
        raise PltoolError(f"it has more than {MAX_ROWS:,} rows. Use a sample of them.")
    dialect = _dialect(data[:HEAD_BYTES].decode(errors="ignore"))
    separator = dialect.delimiter
    if separator == " ":
        data = re.sub(rb"(?m)^ +| +(?=[ \r\n])", b"", data)  # Columns lined up with spaces.
    elif dialect.skipinitialspace:
        data = data.replace(f'{separator} "'.encode(), f'{separator}"'.encode())
    return data, separator


def _read(path: Path) -> bytes:
    try:
        _check_size(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise PltoolError(f"it cannot be opened ({error.strerror}). Check the path.") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise PltoolError(f"it holds more than {MAX_BYTES // 10**6} MB. Use fewer rows or columns.")


def _as_utf8(data: bytes, notices: list[str]) -> bytes:
    # Tables have too little prose to tell one legacy code page from another.
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    match = from_bytes(
        data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False
    ).best()
    if match is None or (b"\0\0\0" in data[:200] and match.encoding != "utf_32"):
        raise PltoolError("it is neither a text table nor a workbook. Save it as CSV UTF-8.")
    if match.encoding == "cp1252":
        notices.append("Read as Windows-1252. If letters look wrong, save the file as CSV UTF-8.")
    return (data if match.encoding == "utf_8" and not match.bom else str(match).encode()).replace(
        b"\0", b""
    )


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


def _sheet_as_csv(data: bytes, notices: list[str]) -> bytes:
    try:
        if data.startswith(b"PK"):
            _check_workbook_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = map(book.get_sheet_by_name, shown or book.sheet_names)
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except PltoolError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError):
        raise PltoolError(
            "it is an archive, or a damaged or locked workbook. Save the table as .xlsx or CSV."
        ) from None
    if len(shown) > 1:
        notices.append(
            f"Read the largest sheet, {quoted(sheet.name)}. To use another, save it on its own."
        )
    text = io.StringIO()
    csv.writer(text).writerows(
        [number_text(cell) if isinstance(cell, float) else cell for cell in row]
        for row in sheet.to_python()
    )
    return text.getvalue().encode()


def _check_workbook_size(archive: zipfile.ZipFile) -> None:
    """A small workbook can unpack to a great deal, and a sheet is held as a full rectangle."""
    _check_size(sum(part.file_size for part in archive.infolist()))
    for name in archive.namelist():
        with archive.open(name) as part:
            corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
        if corner:
            width = sum((letter - 64) * 26**i for i, letter in enumerate(corner[1][::-1]))
            if width * int(corner[2]) > MAX_SHEET_CELLS:
                raise PltoolError(
                    f"a sheet spans more than {MAX_SHEET_CELLS:,} cells. "
                    "Copy the table to a new workbook, or save it as CSV."
                )
