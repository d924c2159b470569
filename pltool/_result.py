"""`pltool.run` and what it returns."""

import math
from collections.abc import Mapping
from html import escape
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pltool._engine.core.errors import FieldError
from pltool._engine.core.lazy import cached_property
from pltool._experiment import Source, load
from pltool._experiment.files import to_toml
from pltool._experiment.schema import holds_python
from pltool._experiment.tables import with_table
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Outcome
from pltool._render.figure.request import COLUMN_MM, USUAL_DPI, FigureRequest, format_of
from pltool._scene import Scene

if TYPE_CHECKING:
    import pandas as pd
    import plotly.graph_objects as go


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
            | {"bound": check.latex, "values": dict(check.values)}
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

    @property
    def panels(self) -> dict[str, list[str]]:
        """Each panel's name, with the names of its views if it has several."""
        return self._scene.view_names

    def figure(
        self,
        panel: str | None = None,
        round: float | None = None,
        *,
        view: str | None = None,
        width: float = COLUMN_MM,
        height: float | None = None,
    ) -> "go.Figure":
        """A panel as a Plotly figure: by default the first, at the last round.

        Its labels are placed for this width and height, which are in millimetres.
        """
        from pltool._render.figure.compose import compose  # slow to import, as Plotly is
        from pltool._render.figure.plotly_figure import plotly_figure

        return plotly_figure(compose(self._scene, FigureRequest(panel, round, view, width, height)))

    def save_figure(
        self,
        path: str | PathLike[str],
        panel: str | None = None,
        round: float | None = None,
        *,
        view: str | None = None,
        width: float = COLUMN_MM,
        height: float | None = None,
        dpi: float = USUAL_DPI,
    ) -> None:
        """Write what `figure` shows as a .pdf, .svg or .png file. It needs no browser."""
        from pltool._render.figure.files import figure_file  # Matplotlib is slow to import

        if (kind := format_of(Path(path))) is None:
            raise FieldError("path", "give a name that ends in .pdf, .svg or .png.")
        request = FigureRequest(panel, round, view, width, height, dpi)
        Path(path).write_bytes(figure_file(self._scene, request, kind))

    @cached_property
    def _scene(self) -> Scene:
        with np.errstate(all="ignore"):
            return self._outcome.scene(self._experiment)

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
    validated = with_table(load(experiment))
    return Result(validated, outcome_of(validated))


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
