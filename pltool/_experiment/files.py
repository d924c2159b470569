"""An experiment as a TOML file."""

import os
import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path

import tomli_w

from pltool._engine.core.errors import PltoolError
from pltool._experiment.schema import Table, dump
from pltool._labs.common.lab import Experiment
from pltool._text import decoded

MAX_FILE_BYTES = 1_000_000


def to_toml(experiment: Experiment, folder: Path | None = None) -> str:
    """A table's path is written as it is seen from the `folder` that the file will be in."""
    data = dump(experiment)
    if folder and (table := _table_path(data)) and not table.is_absolute():
        seen = table.resolve()
        with suppress(ValueError):  # On Windows, no relative path leads to another drive.
            seen = Path(os.path.relpath(seen, folder.resolve()))
        data["objective"]["file"] = seen.as_posix()
    return tomli_w.dumps(data)


def _table_path(data: Table) -> Path | None:
    objective = data.get("objective")
    name = objective.get("file") if isinstance(objective, dict) else None
    return Path(name) if name and isinstance(name, str) else None


def read_toml(text: str, name: str) -> Table:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise PltoolError(f"{name} nests its lists too deeply to be an experiment.") from None
    except ValueError as error:
        raise PltoolError(f"{name} is not valid TOML: {error}. {_remedy(text, error)}") from None


def _remedy(text: str, error: ValueError) -> str:
    """Text pasted from a page or a slide brings characters that cannot be seen, so name them."""
    if place := re.search(r"line (\d+), column (\d+)\)$", str(error)):
        rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :]
        if rest.startswith("```"):
            return "Remove the lines of backticks round it."
        if rest and not rest[0].isprintable():
            return f"Delete the unseen {unicodedata.name(rest[0], 'character').lower()} there."
    return (
        "Each line should read key = value, with straight quotes round text and a point in "
        "decimals."
    )


def read_file(path: Path) -> Table:
    data = read_toml(read_text(path), str(path))
    if table := _table_path(data):
        data["objective"]["file"] = str(path.parent / table)
    return data


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise PltoolError(f"{path} cannot be read: {error.strerror}.") from None


def decode(content: bytes, name: str) -> str:
    _check_size(len(content), name)
    if (reading := decoded(content)) is None:
        raise PltoolError(f"{name} is not a text file. Save it as UTF-8.")
    return checked(reading[0], name)


def checked(text: str, name: str) -> str:
    """A file's text, with plain ends to its lines."""
    _check_size(len(text), name)
    return re.sub("\r\n?", "\n", text)


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise PltoolError(f"{name} is past the limit of {MAX_FILE_BYTES:,} bytes.")
