"""Lessons: Markdown files with experiments in them. Ours and a teacher's own have one format."""

from pathlib import Path

from pltool._engine.core.errors import PltoolError
from pltool._lessons.reading import slug_of
from pltool._paths import ASSETS

OWN_LESSONS_VARIABLE = "PLTOOL_LESSONS"
"""How the launcher tells the app about a teacher's folder."""


def lesson_files(own_folder: Path | None = None) -> dict[str, Path]:
    """By slug: ours, and then the teacher's. One of theirs with the same slug replaces ours."""
    files = _by_slug(ASSETS / "lessons")
    if own_folder is not None:
        if not (own := _by_slug(own_folder)):
            raise PltoolError(f"--lessons: {own_folder} is not a folder with .md files in it.")
        files |= own
    return files


def _by_slug(folder: Path) -> dict[str, Path]:
    """Of files that differ only in their number, the last has the slug and the rest keep theirs."""
    paths = [
        path
        for path in sorted(folder.glob("*.[mM][dD]"))
        # Editors and macOS leave hidden files of the same suffix.
        if path.stem.lower() != "readme" and not path.name.startswith((".", "~$"))
    ]
    owners = {slug_of(path): path for path in paths}
    return {
        next(
            name
            for name in (slug_of(path), path.stem, path.name)
            if owners.setdefault(name, path) == path
        ): path
        for path in paths
    }
