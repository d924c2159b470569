"""The one validated experiment that stands behind widgets, links, files and Python."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pltool._engine.core.errors import PltoolError, suggest
from pltool._experiment.display import Display, validate_shown
from pltool._experiment.edits import with_settings
from pltool._experiment.files import read_file
from pltool._experiment.links import read_link
from pltool._experiment.presets import presets
from pltool._experiment.schema import Table, plain
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment

Source = Mapping[str, Any] | str | os.PathLike[str]


def load(source: Source, settings: Iterable[str] = ()) -> Experiment:
    """From a mapping, a TOML file, a preset's name or a link, with `key.path=value` on top."""
    return load_shown(source, settings)[0]


def load_shown(source: Source, settings: Iterable[str] = ()) -> tuple[Experiment, Display]:
    """The same, with its `show.` keys."""
    return validate_shown(with_settings(read(source), settings))


def read(source: Source) -> Table:
    """As plain data, not yet validated."""
    if isinstance(source, Mapping):
        return plain(source)
    if isinstance(source, os.PathLike):
        return read_file(Path(source))
    if not isinstance(source, str):
        raise PltoolError(
            "An experiment is a mapping, a TOML file's path, a preset's name or a link."
        )
    if os.path.isfile(source):
        return read_file(Path(source))
    if source in presets():
        return presets()[source].data()
    if "?" in source or "://" in source or source.removeprefix("/") in LABS:
        return read_link(source)
    if source.endswith(".toml") or os.path.exists(source):
        return read_file(Path(source))
    raise PltoolError(f"{source} is not a file, a preset or a link. {suggest(source, presets())}")
