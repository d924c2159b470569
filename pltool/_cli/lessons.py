"""The command and the option that concern lessons."""

from pathlib import Path

import click

from pltool._cli.outputs import terminal_progress, write_files
from pltool._lessons import lesson_files
from pltool._lessons.lesson import Lesson
from pltool._lessons.proof import prove
from pltool._lessons.reading import read_lesson

lessons_option = click.option(
    "--lessons",
    "own_folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Add the Markdown lessons in this folder.",
)


def checked_lessons(own_folder: Path | None) -> list[Lesson]:
    """Every lesson. The teacher's own are run as well, so that mistakes show before the class."""
    lessons = []
    for path in lesson_files(own_folder).values():
        lessons.append(read_lesson(path))
        if path.parent == own_folder:
            prove(lessons[-1])
    return lessons


@click.command()
@lessons_option
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", required=True)
def site(own_folder: Path | None, out: Path) -> None:
    """Write the lessons as static pages for a course site."""
    from pltool._lessons.site import site_files  # its typesetter is slow to import

    with terminal_progress() as progress:
        write_files(out, site_files(checked_lessons(own_folder), progress))
    click.echo(
        f"Open {out / 'index.html'}. Its figures play and zoom, but their settings are fixed."
    )
