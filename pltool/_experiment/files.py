"""An experiment as a TOML file."""

import re
import tomllib
import unicodedata
from pathlib import Path

import tomli_w

from pltool._engine.core.errors import PltoolError
from pltool._experiment.schema import Table, dump
from pltool._labs.common.lab import Experiment
from pltool._text import decoded

MAX_FILE_BYTES = 1_000_000


def to_toml(experiment: Experiment) -> str:
    return tomli_w.dumps(dump(experiment))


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
    return read_toml(read_text(path), str(path))


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return decode(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise PltoolError(f"{path} cannot be read: {error.strerror}.") from None


def decode(content: bytes, name: str) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise PltoolError(f"{name} is past the limit of {MAX_FILE_BYTES:,} bytes.")
    if (reading := decoded(content)) is None:
        raise PltoolError(f"{name} is not a text file. Save it as UTF-8.")
    return re.sub("\r\n?", "\n", reading[0])
