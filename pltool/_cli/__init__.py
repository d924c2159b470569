"""The `pltool` command. Exit 0: completed. 1: the run ended otherwise. 2: bad input."""

import sys
from typing import Any

import click

from pltool import PltoolError, __version__
from pltool._cli.experiments import export, link, list_presets, run
from pltool._cli.fairness import fair, predict
from pltool._cli.launcher import app
from pltool._cli.lessons import site
from pltool._cli.sweeps import sweep


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["app", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_AppByDefault,
    commands=[app, list_presets, run, link, export, sweep, site, fair, predict],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def commands() -> None:
    """Watch constrained optimization converge. With no command, open the app."""


def main(arguments: list[str] | None = None) -> None:
    # A console or pipe that lacks Greek letters should not end the run.
    output: Any = sys.stdout
    output.reconfigure(errors="backslashreplace")
    try:
        status = commands.main(arguments, prog_name="pltool", standalone_mode=False)
    except PltoolError as error:
        status = _fail(str(error), 2)
    except click.ClickException as error:
        status = _fail(f"{error.format_message()} See pltool --help.", 2)
    except click.Abort as abort:
        status = _fail(f"interrupted. {abort}".strip(), 130)
    sys.exit(status or 0)


def _fail(message: str, status: int) -> int:
    click.echo(f"pltool: {message}", err=True)
    return status
