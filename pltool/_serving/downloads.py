"""The downloads that are slow to make. A worker writes one when it is asked for."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pltool._engine.core.progress import Progress, silent
from pltool._labs.common.lab import Experiment, Outcome
from pltool._render.figure.request import FigureRequest
from pltool._render.trace import trace_csv
from pltool._result import Result
from pltool._serving.pool import WORKERS
from pltool._serving.showing import Shown

if TYPE_CHECKING:
    from pltool._data.samples import Sample
    from pltool._labs.fairness.outcome import FairnessOutcome

Content = TypeVar("Content", str, bytes)
_FOR_EXCEL = "\N{BYTE ORDER MARK}"
"""Without it, Excel reads UTF-8 in the machine's old code page."""


def written(write: Callable[..., Content], shown: Shown, *arguments: Any) -> Content:
    """`write` is one of the functions below. It gets the outcome, and then the `arguments`."""
    return WORKERS.run(partial(_write, write, shown, arguments), silent)


def _write(
    write: Callable[..., Content], shown: Shown, arguments: tuple[Any, ...], progress: Progress
) -> Content:
    return write(shown.outcome(), *arguments)


def offline_page(outcome: Outcome, experiment: Experiment) -> str:
    return Result(experiment, outcome).to_html()


def figure(outcome: Outcome, experiment: Experiment, request: FigureRequest, kind: str) -> bytes:
    from pltool._render.figure.files import figure_file  # Matplotlib is slow to import

    with np.errstate(all="ignore"):
        return figure_file(outcome.scene(experiment), request, kind)


def trace(outcome: Outcome) -> str:
    return _FOR_EXCEL + trace_csv(outcome)


def predictions(outcome: "FairnessOutcome", sample: "Sample") -> str:
    from pltool._labs.fairness.predictions import predictions_csv  # It brings in pandas.

    return _FOR_EXCEL + predictions_csv(outcome, sample)
