"""`pltool.run` and what it returns."""

import math
from collections.abc import Mapping
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from pltool._engine.core.lazy import cached_property
from pltool._experiment import Source, load
from pltool._experiment.files import to_toml
from pltool._experiment.schema import holds_python
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Outcome

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """A finished run. `summary` and `trace` hold what `pltool run --out` writes."""

    def __init__(self, experiment: Experiment, outcome: Outcome) -> None:
        self._experiment, self._outcome = experiment, outcome

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Plain data that is valid JSON: a value that is not finite is None."""
        report = self._outcome.report
        checks = [
            {name: getattr(check, name) for name in ("name", "claim", "verdict", "reason")}
            for check in report.checks
        ]
        with np.errstate(all="ignore"):
            return _plain({**vars(report), "checks": checks, **self._outcome.details()})

    @cached_property
    def trace(self) -> "pd.DataFrame":
        """A row for each round or step."""
        import pandas as pd  # slow to import, and the app's first picture does not need it

        with np.errstate(all="ignore"):
            return pd.DataFrame(self._outcome.trace())

    def to_html(self) -> str:
        """A whole page with the player and the verdicts, which works with no server."""
        from pltool._render.export import run_page  # its typesetter is slow to import

        experiment = self._experiment
        return run_page(experiment, self._outcome, to_toml(experiment), holds_python(experiment))

    def _repr_html_(self) -> str:
        """The player in a notebook. A frame keeps its styles and modules to itself."""
        style = "width: 100%; height: 720px; border: 0"
        return (
            f'<iframe srcdoc="{escape(self.to_html())}" style="{style}" allowfullscreen></iframe>'
        )

    def __repr__(self) -> str:
        report = self._outcome.report
        return f"<Result of {self._experiment.lab}, {report.status}: {report.message}>"


def run(experiment: Source) -> Result:
    """Run an experiment given as a mapping, a TOML file's path, a preset's name or a link.

    Bad input raises `PltoolError`. Divergence and infeasibility are results, with a status.
    """
    validated = load(experiment)
    return Result(validated, outcome_of(validated))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
