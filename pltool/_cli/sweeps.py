"""The command that runs a grid of experiments."""

import math
import re
import signal
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from pltool._cli.experiments import settings_option
from pltool._cli.outputs import LockedError, discard, write_files
from pltool._engine.core.errors import PltoolError
from pltool._experiment import read
from pltool._experiment.edits import with_settings
from pltool._experiment.paths import parse_value
from pltool._sweep.grid import Grid
from pltool._sweep.rows import Row, table_of
from pltool._sweep.running import gather

_QUOTED_OR_PUNCTUATION = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|[][(){},]""")


@click.command()
@click.argument("experiment")
@click.option(
    "--vary",
    multiple=True,
    required=True,
    metavar="KEY.PATH=A,B,C",
    help="The values to try for one key. May be repeated.",
)
@settings_option
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", required=True, help="For sweep.csv."
)
def sweep(experiment: str, vary: tuple[str, ...], settings: tuple[str, ...], out: Path) -> int:
    """Run EXPERIMENT for every combination of values, on all cores."""
    from pltool._data.values import safe_text  # slow to import, and most commands do not need it

    grid = Grid(with_settings(read(experiment), settings), _axes(vary))
    path, due = out / "sweep.csv", -math.inf
    spares: list[Path] = []  # earlier saves that found sweep.csv locked

    def save(rows: dict[int, Row]) -> None:
        text = table_of(grid, rows, safe_text).to_csv(index=False, lineterminator="\n")
        try:
            write_files(out, {path.name: text})
        except LockedError as locked:
            discard_spares()
            spares.append(locked.spare)
            raise
        discard_spares()

    def discard_spares() -> None:
        while spares:
            discard(spares.pop())

    def save_now_and_then(rows: dict[int, Row]) -> None:
        """So that even a killed sweep leaves rows. Saving takes at most a twentieth of the time."""
        nonlocal due
        if (began := time.monotonic()) >= due:
            try:
                save(rows)
            except PltoolError as fault:
                # A bad folder is told at once. Any other fault may have passed by the end.
                if len(rows) == 1 and not isinstance(fault, LockedError):
                    raise
            due = began + 20 * (time.monotonic() - began)

    # A batch system ends a job with SIGTERM.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        rows = gather(grid, on_row=save_now_and_then)
    finally:
        signal.signal(signal.SIGTERM, usual)
    if not rows:
        raise click.Abort
    save(rows)
    if len(rows) < grid.size:
        raise click.Abort(f"{path} holds the {len(rows):,} of {grid.size:,} runs that finished.")
    endings = Counter(rows[run]["status"] for run in sorted(rows))
    click.echo(f"Wrote {path}: {', '.join(f'{n:,} {status}' for status, n in endings.items())}.")
    return 0 if endings.keys() == {"completed"} else 1


def _axes(options: tuple[str, ...]) -> dict[str, list[Any]]:
    axes = {}
    for option in options:
        path, _, listed = (part.strip() for part in option.partition("="))
        texts = _split(listed)
        if not path or not all(texts):
            raise PltoolError(f"--vary {option}: write it as key.path=a,b,c, with no value empty.")
        if path in axes:
            raise PltoolError(f"--vary {path} is given twice. List all its values in one.")
        axes[path] = [parse_value(text) for text in texts]
    return axes


def _split(listed: str) -> list[str]:
    """At the commas outside brackets and quotes, so that a value may be a point or a formula."""
    texts, depth, start = [], 0, 0
    for match in _QUOTED_OR_PUNCTUATION.finditer(listed):
        depth += (match[0] in ("(", "[", "{")) - (match[0] in (")", "]", "}"))
        if match[0] == "," and depth == 0:
            texts.append(listed[start : match.start()].strip())
            start = match.end()
    return [*texts, listed[start:].strip()]
