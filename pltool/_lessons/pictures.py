"""The pictures that lie beside a lesson."""

import base64
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote

from pltool._engine.core.errors import PltoolError

Locate = Callable[[str, str], str]
"""From a picture's address as written, and its lesson's file, to one that a browser can load."""

# Not from `mimetypes`, which on Windows repeats whatever programs have put in the registry.
PICTURE_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}


def picture_file(address: str, lesson_file: str) -> Path | None:
    """None for a picture on the web. Only the lesson's own folder is ever published."""
    if address.lower().startswith(("http://", "https://", "//", "data:")):
        return None
    name, folder = unquote(address), Path(lesson_file).parent.resolve()
    path = (folder / name.replace("\\", "/")).resolve()
    if not path.is_relative_to(folder):
        raise PltoolError(f"the picture {name} is outside the lesson's folder. Move it there.")
    if path.suffix.lower() not in PICTURE_TYPES:
        raise PltoolError(f"{name} is not a picture. Save it as {', '.join(PICTURE_TYPES)}.")
    if not path.is_file():
        raise PltoolError(f"the picture {name} is not in the lesson's folder.")
    return path


def located_by(publish: Callable[[Path], str]) -> Locate:
    """`publish` gives the address of a picture's file."""

    def locate(address: str, lesson_file: str) -> str:
        try:
            path = picture_file(address, lesson_file)
        except PltoolError:
            return "data:,"  # Its description shows instead. The teacher's check names it.
        return publish(path) if path else address

    return locate


@located_by
def embedded(path: Path) -> str:
    content = base64.b64encode(path.read_bytes()).decode()
    return f"data:{PICTURE_TYPES[path.suffix.lower()]};base64,{content}"
