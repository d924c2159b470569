"""The command that lists what there is to run and to read."""

from pathlib import Path

import click

from pltool._cli.lessons import checked_lessons, lessons_option
from pltool._experiment.presets import presets_of
from pltool._labs import LABS


@click.command("list")
@lessons_option
def list_presets(own_folder: Path | None) -> None:
    """List the labs, their presets and the lessons."""
    lessons = checked_lessons(own_folder)
    for name, lab in LABS.items():
        click.echo(f"{click.style(name, bold=True)}: {lab.about}")
        for preset in presets_of(name):
            click.echo(f"  {preset.name:<27} {preset.title}")
    click.echo(f"{click.style('lessons', bold=True)}: at /lessons?lesson=NAME")
    for lesson in lessons:
        click.echo(f"  {lesson.slug:<27} {lesson.title}")
