"""The live site as files, for any static host and any path."""

import gzip
import hashlib
import json
import struct
from collections.abc import Sequence
from html import escape
from pathlib import Path

from pltool._engine.core.progress import Progress
from pltool._labs import COURSE, LABS
from pltool._lessons.lesson import Lesson
from pltool._lessons.pictures import located_by
from pltool._lessons.reading import is_built_in
from pltool._live.course import Course, pack, without_solutions
from pltool._live.runtime import runtime_files
from pltool._live.stored import stored_pages
from pltool._live.tables import prepared_tables
from pltool._paths import ASSETS, PACKAGE
from pltool._render.document import player_styles
from pltool._render.markup import pictures_in

_BROWSER = Path(__file__).parent / "browser"
_SCRIPT_FOLDERS = "_live/browser", "_render/player", "_ui/scripts"
_TITLES = {"home": "pltool", "lessons": "Lessons"}


def live_site_files(lessons: Sequence[Lesson], progress: Progress) -> dict[str, bytes]:
    files = runtime_files()

    def add(folder: str, content: bytes, suffix: str) -> str:
        """Named after its content, so that no browser mixes an old site with a new one."""
        files[name := f"{folder}/{_digest(content)}{suffix}"] = content
        return name

    lessons = [each if each.shows_solutions else without_solutions(each) for each in lessons]
    locate = located_by(lambda path: add("pictures", path.read_bytes(), path.suffix.lower()))
    pictures = {
        address: locate(address, prose.place.file)
        for lesson in lessons
        for prose in lesson.words
        for address, _ in pictures_in(prose.text)
    }
    tables = {name: add("stored", file, ".bin") for name, file in prepared_tables(lessons)}
    course = Course({each.slug: each for each in lessons}, pictures, tables)
    stored = {
        name: {"file": add("stored", _compressed(_joined(updates)), ".bin"), "work": work}
        for name, work, updates in stored_pages(course, files.__getitem__, progress)
    }
    contents = {
        "course": add("stored", _compressed(pack(course)), ".bin"),
        "stored": stored,
        "explained": [each.slug for each in lessons if is_built_in(each.place.file)],
    }
    scripts = _scripts()
    folder = f"scripts/{_digest(b''.join(scripts.values()))}"
    files |= {f"{folder}/{name}": source for name, source in scripts.items()}
    fields = {
        "styles": add("styles", _styles().encode(), ".css"),
        "icon": add("styles", (ASSETS / "icon.svg").read_bytes(), ".svg"),
        "scripts": folder,
        "contents": json.dumps(contents).replace("<", "\\u003c"),
        "navigation": _navigation(),
    }
    template = (_BROWSER / "page.html").read_text("utf-8")
    for page in (*_TITLES, *LABS):
        path, root = ("", "./") if page == "home" else (f"{page}/", "../")
        html = template.format(**fields, root=root, title=escape(_title(page)))
        files[f"{path}index.html"] = html.encode()
    return files


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _compressed(content: bytes) -> bytes:
    """Here, since a plain file server would not."""
    return gzip.compress(content, mtime=0)


def _joined(updates: Sequence[bytes]) -> bytes:
    return b"".join(struct.pack("<I", len(update)) + update for update in updates)


def _scripts() -> dict[str, bytes]:
    """Their folders lose the underscore, since some hosts hide such names."""
    return {
        path.relative_to(PACKAGE).as_posix()[1:]: path.read_bytes().replace(b"../_", b"../")
        for folder in _SCRIPT_FOLDERS
        for path in sorted((PACKAGE / folder).rglob("*.js"))
    }


def _styles() -> str:
    sheets = [ASSETS / f"{name}.css" for name in ("app", "lessons", "home")]
    sheets += [_BROWSER / f"{name}.css" for name in ("words", "controls", "site")]
    return player_styles("prose.css") + "".join(sheet.read_text("utf-8") for sheet in sheets)


def _title(page: str) -> str:
    return _TITLES.get(page) or LABS[page].title


def _navigation() -> str:
    def link(page: str) -> str:
        address = "./" if page == "home" else f"{page}/"
        return f'<a href="{address}" data-page="{page}">{escape(_title(page))}</a>'

    parts = [_TITLES, *COURSE.values()]
    return "".join(f"<div>{''.join(map(link, pages))}</div>" for pages in parts)
