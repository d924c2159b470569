"""Lessons: Markdown files with experiments in them. Ours and a teacher's own have one format."""

from pathlib import Path

from pltool._engine.errors import PltoolError
from pltool._lessons.reading import slug_of
from pltool._paths import ASSETS

OWN_LESSONS_VARIABLE = "PLTOOL_LESSONS"
"""How the launcher tells the app about a teacher's folder."""


def lesson_files(own_folder: Path | None = None) -> dict[str, Path]:
    """By slug: ours, and then the teacher's. One of theirs with the same slug replaces ours."""
    paths = sorted((ASSETS / "lessons").glob("*.md"))
    if own_folder is not None:
        own = [path for path in sorted(own_folder.glob("*.md")) if path.stem.lower() != "readme"]
        if not own:
            raise PltoolError(f"--lessons: {own_folder} is not a folder with .md files in it.")
        paths += own
    return {slug_of(path): path for path in paths}
