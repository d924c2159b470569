"""A run's trace as CSV."""

import csv
import io
from typing import Any

import numpy as np

from pltool._labs.common.lab import Outcome
from pltool._scene.marks import Numbers


def trace_csv(outcome: Outcome) -> str:
    """Every number has all of its digits, and one that is undefined leaves its cell empty."""
    with np.errstate(all="ignore"):
        trace = outcome.trace()
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(trace)
    writer.writerows(zip(*map(_cells, trace.values()), strict=True))
    return text.getvalue()


def _cells(column: Numbers) -> list[Any]:
    cells = column.astype(object)
    if column.dtype.kind == "f":
        cells[np.isnan(column)] = None
    return cells.tolist()
