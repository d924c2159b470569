"""A workbook -> one of its sheets, as CSV."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pltool._data.files import MAX_SHEET_CELLS, Text, check_size
from pltool._data.values import key_of, number_text
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.errors import PltoolError

_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError),
    *(ValueError, RuntimeError, EOFError),
)
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)(\s[^>]*?\bhidden=["'](?:1|true)["'][^>]*)>""")


def is_workbook(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def sheet_names(data: bytes) -> list[str]:
    """The sheets to choose from. A text file has none."""
    if not is_workbook(data):
        return []
    with _opened(data) as book:
        return _shown(book)


def sheet_as_csv(data: bytes, wanted: str, notices: list[str]) -> Text:
    """The sheet of that name, or else the fullest."""
    with _opened(data) as book:
        names = [_named(book, wanted)] if wanted else _shown(book)
        sheets = ((sheet, sheet.to_python()) for sheet in (_sheet(book, name) for name in names))
        sheet, rows = max(sheets, key=lambda each: _table_cells(each[1]) if names[1:] else 0)
        if others := [name for name in names if name != sheet.name]:
            notices.append(
                f"Read the fullest sheet, {quoted(sheet.name)}, and not {listed(others)}. "
                "You can choose another sheet."
            )
        if filled := _fill_down(sheet, rows):
            notices.append(f"Merged cells are filled down, into {counted(filled, 'cell')}.")
        notices += _hidden(data, sheet.name)
    text = io.StringIO()
    csv.writer(text).writerows(
        [number_text(cell) if isinstance(cell, float) else cell for cell in row] for row in rows
    )
    return Text(text.getvalue().encode(), ",", sheet.name, sheet.start[0] if sheet.start else 0)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            _check_unpacked_size(zipfile.ZipFile(io.BytesIO(data)))
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PltoolError:
        raise
    except _DAMAGE:
        raise PltoolError(
            "it is an archive, or a damaged or locked workbook. Save the table as .xlsx or CSV."
        ) from None


def _shown(book: CalamineWorkbook) -> list[str]:
    sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    visible = [each for each in sheets if each.visible == SheetVisibleEnum.Visible]
    return [each.name for each in visible or sheets]


def _named(book: CalamineWorkbook, wanted: str) -> str:
    alike = [name for name in book.sheet_names if key_of(name) == key_of(wanted)]
    if not alike:
        raise PltoolError(f"it has no sheet {quoted(wanted)}. Choose from {listed(_shown(book))}.")
    return wanted if wanted in alike else alike[0]


def _sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # as in an OpenDocument file
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _table_cells(rows: list[list[Any]]) -> tuple[int, int]:
    """Filled cells that have another in their row, as lines of notes do not; and then all."""
    counts = [len(row) - row.count("") for row in rows]
    return sum(count for count in counts if count > 1), sum(counts)


def _fill_down(sheet: CalamineSheet, rows: list[list[Any]]) -> int:
    """Not across, since a title that is merged over the table would then pass for its header."""
    top, left = sheet.start or (0, 0)
    filled = 0
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if 0 <= first - top < len(rows) and 0 <= (at := column - left) < len(rows[0]):
            head, *covered = rows[first - top : max(first, last) - top + 1]
            for row in covered:
                filled += row[at] != head[at]
                row[at] = head[at]
    return filled


def _hidden(data: bytes, sheet: str) -> list[str]:
    """Calamine does not say what is hidden, so this looks at the sheet's own XML."""
    places: dict[str, list[int]] = {"row": [], "col": []}
    for tag, attributes in _HIDDEN.findall(_sheet_xml(data, sheet)):
        ends = [*map(int, re.findall(rb"""\s(?:r|min|max)=["'](\d{1,7})["']""", attributes))]
        # Hiding all the unused columns to the right is a matter of looks.
        if ends and (tag == b"row" or max(ends) < 2**14):
            places[tag.decode()] += range(min(ends), max(ends) + 1)
    return [
        f"The sheet hides {counted(len(hidden), noun)}, from {noun} {min(hidden):,} on. "
        f"Hidden {noun}s are read like the rest: delete them to leave them out."
        for noun, hidden in zip(("row", "column"), places.values(), strict=True)
        if hidden
    ]


def _sheet_xml(data: bytes, sheet: str) -> bytes:
    """Empty unless the workbook is .xlsx."""
    if not data.startswith(b"PK"):
        return b""
    archive = zipfile.ZipFile(io.BytesIO(data))
    try:
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{part}"))
            for part in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        entry = {each.get("name"): each for each in book.iterfind(".//{*}sheet")}[sheet]
        link = {key.rpartition("}")[2]: value for key, value in entry.items()}["id"]
        target = {each.get("Id"): each.attrib["Target"] for each in links}[link]
        return archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    except KeyError:
        return b""


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    """A small workbook can unpack to a great deal, and a sheet is held as a full rectangle."""
    check_size(sum(part.file_size for part in archive.infolist()))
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
