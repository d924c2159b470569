"""Writing results, and showing progress while they are computed."""

import errno
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pltool._engine.errors import PltoolError
from pltool._engine.progress import Progress, silent


def write_files(directory: Path, files: Mapping[str, str]) -> None:
    """All are written before any is moved into place, so a failure leaves old outputs whole."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        if taken := [name for name in files if (directory / name).is_dir()]:
            raise PltoolError(f"--out: {directory / taken[0]} is a folder. Choose another name.")
        with tempfile.TemporaryDirectory(dir=directory, prefix=".pltool-") as staging:
            for name, text in files.items():
                Path(staging, name).write_text(text, encoding="utf-8", newline="")
            for name in files:
                Path(staging, name).replace(directory / name)
    except OSError as error:
        remedy = "Make room, or choose" if error.errno == errno.ENOSPC else "Choose"
        raise PltoolError(
            f"--out: cannot write to {directory}: {error.strerror}. {remedy} another place."
        ) from None


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A percentage on standard error, once a computation has lasted a second."""
    due = time.monotonic() + 1

    def show(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            print(f"\r{share:4.0%}", end="", file=sys.stderr, flush=True)
            due = time.monotonic() + 0.1

    if not sys.stderr.isatty():
        yield silent
        return
    try:
        yield show
    finally:
        print("\r    \r", end="", file=sys.stderr)
