"""All the commands, under one name."""

from collections.abc import Iterator, Mapping
from importlib import import_module

import click

from pltool import __version__

_HOMES = {
    "app": "launcher:app",
    "list": "listing:list_presets",
    "run": "experiments:run",
    "link": "experiments:link",
    "export": "export:export",
    "sweep": "sweeps:sweep",
    "site": "site:site",
    "fair": "fairness:fair",
    "predict": "fairness:predict",
}


class _Commands(Mapping[str, click.Command]):
    """Each is imported when it is asked for, so that none waits for the others' imports."""

    def __getitem__(self, name: str) -> click.Command:
        module, command = _HOMES[name].split(":")
        return getattr(import_module(f"pltool._cli.{module}"), command)

    def __iter__(self) -> Iterator[str]:
        return iter(_HOMES)

    def __len__(self) -> int:
        return len(_HOMES)


class _AppByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["app", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_AppByDefault,
    commands=_Commands(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__)
def commands() -> None:
    """Watch constrained optimization converge. With no command, open the app."""


def dispatch(arguments: list[str]) -> int:
    """The exit status. click's own `main` would answer Ctrl-C and a closed pipe in its own way."""
    with commands.make_context("pltool", list(arguments)) as context:
        return commands.invoke(context) or 0
