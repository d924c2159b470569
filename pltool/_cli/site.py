"""The command that writes a course site."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from pltool._cli.lessons import checked_lessons, lessons_option
from pltool._cli.outputs import terminal_progress, write_files
from pltool._engine.core.errors import PltoolError

_LISTING = "pltool-files.txt"
"""What a live site consists of, so that the next site in its folder can remove the rest."""


@click.command()
@lessons_option
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", required=True)
@click.option("--live", is_flag=True, help="Add every lab, computed in the visitor's browser.")
@click.option("--only-mine", is_flag=True, help="Leave out the built-in lessons.")
@click.option("--no-solutions", is_flag=True, help="Leave out every answer and solution.")
def site(
    own_folder: Path | None, out: Path, live: bool, only_mine: bool, no_solutions: bool
) -> None:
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
        _refuse_leftovers(out, set() if live else {page_name(each) for each in lessons})
    with terminal_progress() as progress:
        if live:
            from pltool._live.site import live_site_files

            files = live_site_files(lessons, progress)
            files[_LISTING] = "\n".join([*files, _LISTING]).encode()
        else:
            files = {name: page.encode() for name, page in site_files(lessons, progress).items()}
    earlier = _listed(out)
    write_files(out, files)
    _remove(out, [name for name in earlier if name not in files])
    click.echo(
        f"Put {out} on any web host. To try it first: "
        f'python -m http.server --bind 127.0.0.1 --directory "{out}"'
        if live
        else f"Open {out / 'index.html'}. Its figures play and zoom, but their settings are fixed."
    )


def _refuse_leftovers(out: Path, pages: set[str]) -> None:
    """An earlier site's pages would publish what this one leaves out."""
    if left := sorted({path.name for path in out.glob("lesson-*.html")} - pages):
        raise PltoolError(
            f"--out: {out} still holds {', '.join(left)} from an earlier site, with any solutions "
            "in them. Remove those files, or choose another folder."
        )


def _listed(out: Path) -> list[str]:
    listing = out / _LISTING
    return listing.read_text("utf-8", "replace").splitlines() if listing.is_file() else []


def _remove(out: Path, names: Collection[str]) -> None:
    """An earlier live site's files hold lessons and solutions that this one may have dropped."""
    for path in ((out / name).resolve() for name in names):
        if path.is_file() and path.is_relative_to(out.resolve()):
            path.unlink()
            with suppress(OSError):  # The folders go only once they are empty.
                for folder in path.relative_to(out.resolve()).parents[:-1]:
                    (out / folder).rmdir()
