"""The pictures that lie beside a lesson."""

import base64
from pathlib import Path
from urllib.parse import unquote

from pltool._engine.core.errors import PltoolError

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


def embedded(path: Path) -> str:
    content = base64.b64encode(path.read_bytes()).decode()
    return f"data:{PICTURE_TYPES[path.suffix.lower()]};base64,{content}"
