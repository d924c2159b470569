"""The commands that take or list experiments."""

import json
from pathlib import Path
from typing import Any

import click

from pltool._cli.lessons import checked_lessons, lessons_option
from pltool._cli.outputs import terminal_progress, write_files
from pltool._engine.core.errors import PltoolError
from pltool._experiment import load, load_shown
from pltool._experiment.files import to_toml
from pltool._experiment.links import link_to, read_link
from pltool._experiment.presets import presets_of
from pltool._experiment.tables import with_table
from pltool._labs import LABS, outcome_of
from pltool._labs.common.lab import Experiment, Outcome, Report
from pltool._render.figure.request import COLUMN_MM, USUAL_DPI, FigureRequest, format_of
from pltool._result import Result
from pltool._serving.downloads import figure, offline_page

settings_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY.PATH=VALUE", help="Change one value."
)


@click.command("list")
@lessons_option
def list_presets(own_folder: Path | None) -> None:
    """List the labs, their presets and the lessons."""
    lessons = checked_lessons(own_folder)
    for name, lab in LABS.items():
        click.echo(f"{click.style(name, bold=True)}: {lab.about}")
        for preset in presets_of(name):
            click.echo(f"  {preset.name:<27} {preset.title}")
    click.echo(f"{click.style('lessons', bold=True)}: at /lessons?lesson=NAME")
    for lesson in lessons:
        click.echo(f"  {lesson.slug:<27} {lesson.title}")


@click.command()
@click.argument("experiment")
@settings_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write experiment.toml, summary.json and trace.csv here.",
)
def run(experiment: str, settings: tuple[str, ...], out: Path | None) -> int:
    """Run EXPERIMENT: a TOML file, a preset's name or a link."""
    validated = with_table(load(experiment, settings))
    with terminal_progress() as progress:
        outcome = outcome_of(validated, progress)
    return deliver(validated, outcome, out)


def deliver(experiment: Experiment, outcome: Outcome, out: Path | None, **more_files: str) -> int:
    """Write a run's files and print its report. Returns the exit status."""
    if out is not None:
        result = Result(experiment, outcome)
        summary = json.dumps(result.summary, indent=2, allow_nan=False)
        files = {
            "experiment.toml": to_toml(experiment, out),
            "summary.json": summary + "\n",
            "trace.csv": result.trace.to_csv(index=False, lineterminator="\n"),
        }
        write_files(out, files | more_files)
    return _conclude(experiment, outcome.report)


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
    return _conclude(validated, outcome.report)


def _conclude(experiment: Experiment, report: Report) -> int:
    click.echo(f"{report.status}: {report.message}")
    for index, line in enumerate(experiment.statement()):
        click.echo(f"{'' if index else 'problem:':<9}{line}")
    for warning in report.warnings:
        click.echo(f"warning: {warning}")
    for check in report.checks:
        click.echo(f"  {check.verdict:<16}{check.name}: {check.reason}")
    return 0 if report.status == "completed" else 1


@click.command()
@click.argument("experiment")
@settings_option
def link(experiment: str, settings: tuple[str, ...]) -> None:
    """Print the path and query that open EXPERIMENT in the app."""
    address = link_to(*load_shown(experiment, settings))
    read_link(address)  # refuses one that is too long to open
    click.echo(address)
