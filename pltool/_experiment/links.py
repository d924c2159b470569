"""An experiment as a link: `/game?rounds=300&problem.kind=lens&…&version=1`."""

from collections.abc import Iterable
from urllib.parse import parse_qsl, urlencode, urlsplit

from pltool._engine.core.errors import FieldError, PltoolError
from pltool._experiment.display import Display
from pltool._experiment.paths import assign, flatten, format_value, parse_value
from pltool._experiment.schema import SHOW, Table, dump
from pltool._labs.common.lab import Experiment

MAX_LINK_LENGTH = 60_000
MAX_REQUEST_BYTES = 2**20
"""Holds the longest link as it is sent, at up to 12 bytes a character. nginx.conf has it too."""

# Mail and course systems add these to every link that passes through them.
_TRACKING_PREFIXES = ("utm_", "fbclid", "gclid")


def query_of(experiment: Experiment, display: Display | None = None) -> dict[str, str]:
    """The version comes last, which is how a link that was cut short is recognised."""
    data = dump(experiment)
    del data["lab"]
    data.get("objective", {}).pop("file", None)
    data[SHOW] = {
        name: value for name, value in dump(display or Display()).items() if value is not False
    }
    data["version"] = data.pop("version")
    return {path: format_value(value) for path, value in flatten(data)}


def link_to(experiment: Experiment, display: Display | None = None) -> str:
    return f"/{experiment.lab}?{urlencode(query_of(experiment, display), safe=',')}"


def meaningful(query: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(path, text) for path, text in query if not path.startswith(_TRACKING_PREFIXES)]


def read_query(lab: str, query: Iterable[tuple[str, str]]) -> Table:
    pairs = meaningful(query)
    if sum(len(path) + len(text) + 2 for path, text in pairs) > MAX_LINK_LENGTH:
        raise PltoolError(
            f"The link is past the limit of {MAX_LINK_LENGTH:,} characters. Use a TOML file."
        )
    if pairs and not dict(pairs).get("version"):
        raise PltoolError(
            "The link is damaged or cut short: a whole one ends with its version. Copy it again."
        )
    data: Table = {"lab": lab}
    for path, text in pairs:
        assign(data, path, parse_value(text))
    if isinstance(objective := data.get("objective"), dict) and "file" in objective:
        raise FieldError("objective.file", "a link cannot name a file. Take it out of the link.")
    return data


def read_link(link: str) -> Table:
    try:
        parts = urlsplit(link.strip())
    except ValueError as error:
        raise PltoolError(f"The link is damaged: {error}. Copy it again.") from None
    lab = parts.path.rstrip("/").rpartition("/")[2]
    return read_query(lab, parse_qsl(parts.query, keep_blank_values=True))
