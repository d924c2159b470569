"""The command that writes a run as a page or a figure."""

from pathlib import Path
from typing import Any

import click

from pltool._cli.experiments import conclude, settings_option
from pltool._cli.outputs import terminal_progress, write_files
from pltool._engine.core.errors import PltoolError
from pltool._experiment import load
from pltool._experiment.tables import with_table
from pltool._labs import outcome_of
from pltool._render.figure.request import COLUMN_MM, USUAL_DPI, FigureRequest, format_of
from pltool._serving.downloads import figure, offline_page


@click.command()
@click.argument("experiment")
@settings_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    required=True,
    help="A page (.html), or a figure (.pdf, .svg or .png).",
)
@click.option("--panel", metavar="NAME", help="The figure's panel. By default, the first.")
@click.option("--view", metavar="NAME", help="One of that panel's views. By default, the first.")
@click.option("--round", type=float, metavar="N", help="The figure's round. By default, the last.")
@click.option("--width", type=float, metavar="MM", help=f"The figure's. By default, {COLUMN_MM}.")
@click.option("--height", type=float, metavar="MM", help="By default, what suits the panel.")
@click.option("--dpi", type=float, metavar="N", help=f"A PNG's. By default, {USUAL_DPI}.")
def export(experiment: str, settings: tuple[str, ...], out: Path, **of_figure: Any) -> int:
    """Write EXPERIMENT as a page that plays with no server, or one panel as a figure."""
    given = {name: value for name, value in of_figure.items() if value is not None}
    kind, request = format_of(out), FigureRequest(**given)
    if kind is None and out.suffix.lower() not in (".html", ".htm", ""):
        raise PltoolError(
            f"--out: export does not write {out.suffix}. Name it {out.stem}.html for a page, or "
            "end it in .pdf, .svg or .png for a figure."
        )
    if kind is None and given:
        raise PltoolError(
            f"--{next(iter(given))}: it is for a figure. End --out in .pdf, .svg or .png."
        )
    validated = with_table(load(experiment, settings))
    with terminal_progress() as progress:
        outcome = outcome_of(validated, progress)
    content = (
        figure(outcome, validated, request, kind) if kind else offline_page(outcome, validated)
    )
    write_files(out.parent, {out.name: content})
    return conclude(validated, outcome.report)
