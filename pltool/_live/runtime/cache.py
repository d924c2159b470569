"""Files kept between builds, in the user's cache folder.

Each begins with the SHA-256 of the rest, so a damaged one counts as missing. Each appears by a
rename, so two builds at once need no lock.
"""

import hashlib
import os
import secrets
import sys
from collections.abc import Callable
from pathlib import Path

from pltool._engine.core.errors import PltoolError


def folder() -> Path:
    if chosen := os.environ.get("PLTOOL_CACHE"):
        return Path(chosen).expanduser()
    usual = {
        "win32": os.environ.get("LOCALAPPDATA"),
        "darwin": "~/Library/Caches",
    }.get(sys.platform, os.environ.get("XDG_CACHE_HOME"))
    return Path(usual or "~/.cache").expanduser() / "pltool"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def read(name: str) -> bytes | None:
    try:
        checksum, _, content = (folder() / name).read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if checksum == digest(content).encode() else None


def write(name: str, content: bytes) -> None:
    path = folder() / name
    partial = path.with_name(f"{secrets.token_hex(8)}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(digest(content).encode() + b"\n" + content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise PltoolError(
            f"Cannot write in {folder()}: {error.strerror}. "
            "Set PLTOOL_CACHE to a folder that can hold the live site's runtime."
        ) from None


def kept(name: str, make: Callable[[], bytes]) -> bytes:
    """The file of this name, which is made if it is missing."""
    if (content := read(name)) is None:
        write(name, content := make())
    return content
