"""A file, a DataFrame or an array -> a table with named columns."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa  # type: ignore[import-untyped, unused-ignore]
import pyarrow.compute as pc  # type: ignore[import-untyped, unused-ignore]
import pyarrow.csv as arrow_csv  # type: ignore[import-untyped, unused-ignore]

from pltool._data.files import HEAD_BYTES, MAX_COLUMNS, Text, contents, delimited
from pltool._data.header import Layout, find_layout, is_remark, lined_up, numbered, unique_names
from pltool._data.numerals import Cells, decimal_marks, typed
from pltool._data.values import key_of
from pltool._data.wording import counted, listed, quoted
from pltool._data.workbooks import is_workbook, sheet_as_csv
from pltool._engine.core.arrays import Integers
from pltool._engine.core.errors import FieldError, PltoolError, suggest

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    notices: tuple[str, ...] = ()
    """What the reader skipped or assumed, as sentences."""
    file_rows: Integers | None = None
    sheet: str = ""
    categorical: frozenset[str] = frozenset()
    """The columns that are known to hold categories, even where those look like numbers."""

    @property
    def row_numbers(self) -> Integers:
        """Each row's number in its file, as a spreadsheet shows it. With no file, from 1."""
        return np.arange(1, len(self.frame) + 1) if self.file_rows is None else self.file_rows


def read_table(
    source: bytes | str | Path,
    *,
    name: str | None = None,
    columns: Sequence[str] = (),
    label: str | None = None,
    sheet: str = "",
) -> Table:
    """Reads CSV, TSV or a workbook's `sheet`. `name` is what messages call the file.

    For a test or prediction file, pass the training table's `columns` and `label`: a file with no
    header then takes those names.
    """
    name = name or ("The file" if isinstance(source, bytes) else Path(source).name)
    notices: list[str] = []
    try:
        layout, separator, sheet, cells, numbers = _read_cells(source, sheet, columns, notices)
        numbers = numbers[~_drop_non_data_rows(cells, layout, notices)]
        named = _named(cells, layout, columns, label, notices)
        frame = _typed_frame(named, separator, notices)
    except PltoolError as error:
        raise FieldError(name, str(error)) from None
    finally:
        pa.default_memory_pool().release_unused()
    return Table(frame, tuple(f"{name}: {notice}" for notice in notices), numbers, sheet)


def as_frame(data: Any) -> pd.DataFrame:
    """A DataFrame or a two-dimensional array, as a DataFrame whose column names are text."""
    if isinstance(data, pd.DataFrame):
        return data.set_axis(unique_names(list(map(str, data.columns)), []), axis="columns")
    if hasattr(data, "toarray"):  # A sparse matrix, as one-hot steps in a pipeline give.
        data = data.toarray()
    array = np.asarray(data, dtype=object if isinstance(data, list | tuple) else None)
    if array.ndim != 2:
        raise PltoolError(f"The data has shape {array.shape}. Give a table of rows and columns.")
    return pd.DataFrame(array, columns=numbered(array.shape[1]), copy=False).infer_objects()


def matching_column(frame: pd.DataFrame, name: str) -> str | None:
    """The column of that name, or the only one that differs from it in case or spacing."""
    if name in frame.columns:
        return name
    alike = [column for column in frame.columns if key_of(column) == key_of(name)]
    return alike[0] if len(alike) == 1 else None


def find_column(frame: pd.DataFrame, name: str, field: str) -> str:
    column = matching_column(frame, name)
    if column is None:
        raise FieldError(
            field, f"there is no column {quoted(name)}. {suggest(name, frame.columns)}"
        )
    return column


def _as_text(data: bytes, sheet: str, notices: list[str]) -> Text:
    if is_workbook(data):
        return sheet_as_csv(data, sheet, notices)
    if sheet:
        raise PltoolError(f"it is not a workbook, so it has no sheet {quoted(sheet)}. Name none.")
    return delimited(data, notices)


def _read_cells(
    source: bytes | str | Path, sheet: str, known: Sequence[str], notices: list[str]
) -> tuple[Layout, str, str, list[Cells], Integers]:
    """The layout, the separator, the sheet that was read, the columns and the rows' numbers."""
    data, separator, sheet, above = _as_text(contents(source), sheet, notices)
    lines = data[:HEAD_BYTES].splitlines(keepends=True)
    if lines and max(line.count(separator.encode()) for line in lines[:50]) >= MAX_COLUMNS:
        raise PltoolError(f"it has more than {MAX_COLUMNS:,} columns. Keep those that matter.")
    reader = csv.reader((line.decode(errors="ignore") for line in lines[:300]), delimiter=separator)
    rows, starts = [], [0]
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
            starts.append(reader.line_num)
    except csv.Error:
        raise _open_quote() from None
    layout = find_layout(rows, known, notices)
    if layout.width == 1 and any(set(row[0]) & set(";\t") for row in rows if row):
        raise PltoolError("its rows have different numbers of cells. Give each row every column.")
    skipped = starts[layout.first_row]
    body = pa.py_buffer(data)[sum(map(len, lines[:skipped])) :]
    cells, numbers = _parse(body, separator, layout.width, above + layout.first_row, notices)
    # An open quote in the last column swallows the rows after it, and leaves their count even.
    last = cells[-1][-1].as_py() if len(cells[-1]) else ""
    if "\n" in last and not data[-1000:].rstrip().endswith(b'"'):
        raise _open_quote()
    del data, body
    for index, column in enumerate(cells):  # In place, so that two copies are never held.
        cells[index] = pc.utf8_trim_whitespace(column)
    return layout, separator, sheet, cells, numbers


def _open_quote() -> PltoolError:
    return PltoolError('a quotation mark (") opens a cell and is never closed. Close or remove it.')


def _parse(
    body: Any, separator: str, width: int, skipped: int, notices: list[str]
) -> tuple[list[Cells], Integers]:
    """The columns, and each row's number in the file."""
    uneven: list[Any] = []
    passed_over: list[int] = []

    def on_uneven(row: Any) -> str:
        passed_over.append(row.number - 1)
        if row.text.strip(f"{separator} \t\x1a") and not is_remark([row.text]):
            uneven.append(row)
        return "skip" if len(uneven) < 20 else "error"

    names = numbered(width)
    try:
        table = arrow_csv.read_csv(
            body if len(body) else pa.py_buffer(b"\n"),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=4 * HEAD_BYTES),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_uneven,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        if not uneven:
            raise _open_quote() from None
        raise _uneven_row(uneven[0], skipped) from None
    numbers = np.delete(np.arange(1, len(table) + len(passed_over) + 1), passed_over)
    for row in uneven:
        after = table[int(np.searchsorted(numbers, row.number)) :][:50]
        rows_follow = any(any(cells.to_pylist()) for cells in after.columns)
        if row.actual_columns > width / 2 or "\n" in row.text or rows_follow:
            raise _uneven_row(row, skipped)
    if uneven:
        notices.append(f"Skipped below the data: {listed((row.text for row in uneven), limit=3)}.")
    return table.columns, skipped + numbers


def _uneven_row(row: Any, skipped: int) -> PltoolError:
    return PltoolError(
        f"row {row.number + skipped:,}, {quoted(row.text)}, has "
        f"{counted(row.actual_columns, 'cell')} where the others have {row.expected_columns}. "
        "Complete or remove it, and check its quotation marks."
    )


def _drop_non_data_rows(cells: list[Cells], layout: Layout, notices: list[str]) -> Any:
    """Removes and marks empty rows, repeats of the header, and totals and notes under the data."""
    drop = _rows_equal_to([""] * layout.width, cells)
    if layout.header and (repeats := _rows_equal_to(layout.header, cells)).any():
        notices.append(f"Skipped {counted(repeats.sum(), 'repeat')} of the header.")
        drop |= repeats
    for index in np.flatnonzero(~drop)[:0:-1][:5].tolist():
        filled = [(text, column) for column in cells if (text := column[index].as_py())]
        text, column = filled[0]
        is_note = len(filled) == 1 and layout.width > 2 and " " in text
        if not (is_note or _TOTAL.fullmatch(text)) or pc.index(column, text).as_py() < index:
            break
        notices.append(f"Skipped the row {quoted(text)} below the data.")
        drop[index] = True
    if drop.all():
        raise PltoolError("it has a header but no rows. Choose a file with data in it.")
    if drop.any():
        for index, column in enumerate(cells):
            cells[index] = column.filter(~drop)
    return drop


def _rows_equal_to(row: list[str], cells: list[Cells]) -> Any:
    equal = np.ones(len(cells[0]), dtype=bool)
    for text, column in zip(row, cells, strict=True):
        if equal.any():
            equal &= np.asarray(pc.equal(column, text))
    return equal


def _named(
    cells: list[Cells], layout: Layout, known: Sequence[str], label: str | None, notices: list[str]
) -> dict[str, Cells]:
    """Moves the columns into a mapping, without the empty ones that stray separators make."""

    def is_empty(column: Cells) -> bool:
        return not pc.max(pc.binary_length(column)).as_py()

    if layout.header:
        names = unique_names(layout.header, notices)
        columns = zip(names, layout.header, cells, strict=True)
        named = {name: column for name, given, column in columns if given or not is_empty(column)}
    else:
        while len(cells) > len(known) and is_empty(cells[-1]):
            cells.pop()
        named = dict(zip(lined_up(len(cells), known, label, notices), cells, strict=True))
    cells.clear()
    return named


def _typed_frame(cells: dict[str, Cells], separator: str, notices: list[str]) -> pd.DataFrame:
    marks = {name: decimal_marks(column) for name, column in cells.items()}
    elsewhere = {"."} if separator == "," else set()
    elsewhere = set().union(*marks.values()) or elsewhere
    columns = {
        name: typed(name, cells.pop(name), marks[name] or elsewhere, notices) for name in marks
    }
    return pd.DataFrame(columns, copy=False)
