"""The option that names a teacher's own lessons."""

from pathlib import Path

import click

from pltool._lessons import lesson_files
from pltool._lessons.lesson import Lesson
from pltool._lessons.proof import prove
from pltool._lessons.reading import read_lesson
from pltool._lessons.versions import UNNUMBERED

lessons_option = click.option(
    "--lessons",
    "own_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Add the Markdown lessons in this folder.",
)


def checked_lessons(own_folder: Path | None, to_open: bool = False) -> list[Lesson]:
    """Every lesson. The teacher's own are run as well, so that mistakes show before the class.

    A lesson of version 1 always opens with its flaws, so `to_open` only warns of those.
    """
    from pltool._lessons.flaws import flaws  # its typesetter is slow to import

    lessons = []
    for slug, path in lesson_files(own_folder).items():
        lessons.append(lesson := read_lesson(path, slug))
        if path.parent == own_folder:
            prove(lesson)
            for flaw in flaws(lesson):
                if not (to_open and lesson.version == UNNUMBERED):
                    raise flaw
                click.echo(f"warning: {flaw}")
    return lessons
