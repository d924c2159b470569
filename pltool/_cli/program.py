"""All the commands, under one name."""

import click

from pltool import __version__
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


def dispatch(arguments: list[str]) -> int:
    """The exit status. click's own `main` would answer Ctrl-C and a closed pipe in its own way."""
    with commands.make_context("pltool", list(arguments)) as context:
        return commands.invoke(context) or 0
