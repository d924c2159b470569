"""Writing results, and showing progress while they are computed."""

import errno
import itertools
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress, silent


class LockedError(PltoolError):
    def __init__(self, locked: Path, spare: Path) -> None:
        super().__init__(
            f"--out: {locked} cannot be replaced. It may be open in a program such as Excel. "
            f"The old results are as they were, and the new ones are in {spare}."
        )
        self.spare = spare


def write_files(directory: Path, files: Mapping[str, str | bytes]) -> None:
    """The files in `directory` are afterwards all new or all old."""
    try:
        directory.mkdir(parents=True, exist_ok=True)
        if taken := [name for name in files if (directory / name).is_dir()]:
            raise PltoolError(f"--out: {directory / taken[0]} is a folder. Choose another name.")
        with ExitStack() as afterwards:
            drafts = {}
            for name, content in files.items():
                (directory / name).parent.mkdir(parents=True, exist_ok=True)
                drafts[directory / name] = draft = _beside(directory / name)
                afterwards.callback(discard, draft)
                # Without a byte-order mark, Excel reads UTF-8 in the machine's old code page.
                encoding = "utf-8-sig" if name.lower().endswith(".csv") else "utf-8"
                draft.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
            _deliver(directory, drafts)
    except OSError as error:
        remedy = "Make room, or choose" if error.errno == errno.ENOSPC else "Choose"
        raise PltoolError(
            f"--out: cannot write to {directory}: {error.strerror}. {remedy} another place."
        ) from None


def _spare_place(directory: Path, names: list[str]) -> Path:
    """A free name: `sweep-new.csv` for one file, and a folder `new` for several."""
    first = Path(names[0])
    stem, suffix = (f"{first.stem}-new", first.suffix) if len(names) == 1 else ("new", "")
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    places = (directory / f"{stem}{ending}{suffix}" for ending in endings)
    return next(place for place in places if not place.exists())


def _beside(path: Path) -> Path:
    """Not in a temporary folder: on Windows a file from one stays readable by its owner alone."""
    return path.with_name(f".pltool-{secrets.token_hex(8)}")


def discard(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _deliver(directory: Path, drafts: Mapping[Path, Path]) -> None:
    try:
        _replace_all(drafts)
    except OSError as error:
        named = str(error.filename), str(error.filename2)
        locked = next((path for path in drafts if str(path) in named), next(iter(drafts)))
        spare = _spare_place(directory, [path.name for path in drafts])
        for path, draft in drafts.items():
            target = spare / path.relative_to(directory) if len(drafts) > 1 else spare
            target.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(target)
        raise LockedError(locked, spare) from None


def _replace_all(drafts: Mapping[Path, Path]) -> None:
    """Every old file is moved aside first, so that even a kill leaves no old beside a new."""
    if len(drafts) == 1:  # That takes a single step, so the file is never absent.
        ((path, draft),) = drafts.items()
        draft.replace(path)
        return
    old = {path: _beside(path) for path in drafts if path.exists()}
    with ExitStack() as undo:
        for source, target in [*old.items(), *((draft, path) for path, draft in drafts.items())]:
            undo.callback(_move_back, target, source)
            source.replace(target)
        undo.pop_all()
    for path in old.values():
        discard(path)


def _move_back(target: Path, source: Path) -> None:
    if not source.exists():
        target.replace(source)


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
