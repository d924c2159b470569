"""A run as one flat row, and rows as a table."""

from collections.abc import Callable, Iterator, Mapping
from numbers import Number
from typing import TYPE_CHECKING, Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.user_code import name_of
from pltool._experiment import load
from pltool._experiment.edits import with_values
from pltool._experiment.links import link_to
from pltool._experiment.paths import format_value
from pltool._experiment.schema import Table, holds_python
from pltool._experiment.tables import with_table
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Outcome
from pltool._result import Result
from pltool._sweep.grid import Grid

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

# These grow with the run, or explain a finding that has a column already.
_LEFT_OUT = ("points", "weights", "witness", "reason", "best_swap")


def run_row(base: Table, settings: Mapping[str, Any]) -> Row:
    """What a worker does. Only plain data travels back."""
    row: Row = {}
    try:
        experiment = with_table(load(with_values(base, settings.items())))
        row["link"] = None if holds_python(experiment) else link_to(experiment)
        return row | row_of(experiment, outcome_of(experiment))
    except PltoolError as refusal:
        return row | {"status": "refused", "message": str(refusal)}
    except Exception as error:
        return row | failure(error)


def failure(error: BaseException) -> Row:
    return {
        "status": "failed",
        "message": " ".join([f"{type(error).__name__}:", *str(error).split()]),
    }


def row_of(experiment: Experiment, outcome: Outcome) -> Row:
    result = Result(experiment, outcome)
    summary = dict(result.summary)
    verdicts = {check["name"]: check["verdict"] for check in summary.pop("checks")}
    summary["warnings"] = " ".join(summary["warnings"])
    summary["last"] = next(iter(result.trace.tail(1).to_dict("records")), {})
    summary["checks"] = verdicts
    return dict(_leaves(summary))


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            if name not in _LEFT_OUT:
                yield from _leaves(item, f"{path}.{name}" if path else str(name))
    else:
        yield path, value


def table_of(
    grid: Grid, rows: Mapping[int, Row], quote: Callable[[str], str] = str
) -> "pd.DataFrame":
    """In the grid's order, whichever run finished first. `quote` is applied to all text."""
    import pandas as pd  # slow to import, and the app's first picture does not need it

    runs = sorted(rows)
    settings = [{path: _cell(value) for path, value in grid.settings(run).items()} for run in runs]
    findings = pd.DataFrame([rows[run] for run in runs], index=runs)
    fixed = ("status", "message", "link")
    names = ["status", "message", *(name for name in findings if name not in fixed), "link"]
    findings = findings.reindex(columns=names).rename(
        columns={path: f"summary.{path}" for path in grid.axes}
    )
    table = pd.DataFrame(settings, index=runs, columns=list(grid.axes)).join(findings)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        table[name] = table[name].map(lambda cell: quote(cell) if isinstance(cell, str) else cell)
    return table


def _cell(value: Any) -> Any:
    """A point or a table becomes text, which can be grouped by and given to --set."""
    if isinstance(value, list | dict):
        return format_value(value)
    return value if value is None or isinstance(value, str | Number) else name_of(value)
