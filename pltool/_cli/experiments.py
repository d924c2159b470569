"""The commands that run an experiment, and give its link."""

import json
from pathlib import Path

import click

from pltool._cli.outputs import terminal_progress, write_files
from pltool._experiment import load, load_shown
from pltool._experiment.files import to_toml
from pltool._experiment.links import link_to, read_link
from pltool._experiment.tables import with_table
from pltool._labs import outcome_of
from pltool._labs.common.lab import Experiment, Outcome, Report
from pltool._render.trace import trace_csv
from pltool._result import Result

settings_option = click.option(
    "--set", "settings", multiple=True, metavar="KEY.PATH=VALUE", help="Change one value."
)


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
        summary = json.dumps(Result(experiment, outcome).summary, indent=2, allow_nan=False)
        files = {
            "experiment.toml": to_toml(experiment, out),
            "summary.json": summary + "\n",
            "trace.csv": trace_csv(outcome),
        }
        write_files(out, files | more_files)
    return conclude(experiment, outcome.report)


def conclude(experiment: Experiment, report: Report) -> int:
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
