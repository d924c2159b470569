"""The command and the option that concern lessons."""

from dataclasses import replace
from pathlib import Path

import click

from pltool._cli.outputs import terminal_progress, write_files
from pltool._engine.core.errors import PltoolError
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


@click.command()
@lessons_option
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", required=True)
@click.option("--only-mine", is_flag=True, help="Leave out the built-in lessons.")
@click.option("--no-solutions", is_flag=True, help="Leave out every answer and solution.")
def site(own_folder: Path | None, out: Path, only_mine: bool, no_solutions: bool) -> None:
    """Write the lessons as static pages for a course site."""
    from pltool._lessons.site import page_name, site_files  # slow to import

    if only_mine and own_folder is None:
        raise PltoolError("--only-mine: name the folder of your lessons with --lessons DIR.")
    lessons = checked_lessons(own_folder, to_open=True)
    if only_mine:
        lessons = [each for each in lessons if Path(each.place.file).parent == own_folder]
    if no_solutions:
        lessons = [replace(each, shows_solutions=False) for each in lessons]
    if only_mine or not all(each.shows_solutions for each in lessons):
        _refuse_leftovers(out, {page_name(each) for each in lessons})
    with terminal_progress() as progress:
        write_files(out, site_files(lessons, progress))
    click.echo(
        f"Open {out / 'index.html'}. Its figures play and zoom, but their settings are fixed."
    )


def _refuse_leftovers(out: Path, pages: set[str]) -> None:
    """An earlier site's pages would publish what this one leaves out."""
    if left := sorted({path.name for path in out.glob("lesson-*.html")} - pages):
        raise PltoolError(
            f"--out: {out} still holds {', '.join(left)} from an earlier site, with any solutions "
            "in them. Remove those files, or choose another folder."
        )
