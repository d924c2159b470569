"""An experiment on the user's own table: attaching its numbers, and reporting the fit."""

from dataclasses import replace
from typing import Any

import numpy as np

from pltool._engine.objectives.composite import Splitting
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.objectives.table_fit import Design, TableFit
from pltool._labs.common.lab import Experiment, Note
from pltool._labs.common.prose import literal, table
from pltool._scene import format_number


def fit_of(experiment: Experiment | None) -> TableFit | None:
    objective = getattr(experiment, "objective", None)
    return objective if isinstance(objective, TableFit) else None


def with_design(experiment: Experiment, design: Design | None) -> Experiment:
    """It is validated afresh, now that its variables are known."""
    if (fit := fit_of(experiment)) is None:
        return experiment
    changes: dict[str, Any] = {"objective": replace(fit, design=design)}
    with np.errstate(all="ignore"):
        return replace(experiment, **changes)


def fit_summary(properties: FunctionProperties) -> dict[str, Any]:
    fit = Splitting.of(properties).smooth
    if not isinstance(fit, TableFit):
        return {}
    design = fit.attached
    # The intercept takes up the centres.
    weights = properties.minimizer / design.scales
    weights[-1] -= weights @ design.centres
    summary = {"rows": fit.row_count, "variables": design.names, "coefficients": weights}
    return {"table": summary}


def fit_notes(properties: FunctionProperties) -> list[Note]:
    fit = Splitting.of(properties).smooth
    if not isinstance(fit, TableFit):
        return []
    weights = properties.minimizer, fit_summary(properties)["table"]["coefficients"]
    rows = [
        [literal(name), *map(format_number, numbers)]
        for name, *numbers in zip(fit.attached.names, *weights, strict=True)
    ]
    sentence = literal(f"The fit predicts {fit.attached.outcome}, on {fit.row_count:,} rows.")
    header = "Variable", "θ at the minimizer", "In the table's own units"
    return [Note("Your table", f"{sentence}\n\n{table(header, rows)}")]
