"""A lesson keeps the meaning that it was written with."""

from dataclasses import replace

import pytest

from pltool._experiment import load, migrations
from pltool._experiment.presets import presets
from pltool._experiment.schema import dump
from pltool._labs import LABS
from pltool._labs.common.lab import FORMAT_VERSION
from pltool._lessons import versions
from tests.lessons.test_format import EXAMPLE, lesson_from

NUMBER = f"```lesson\nversion = {FORMAT_VERSION}\n```\n"


def figure_of(tmp_path, number, block):
    text = f"# T\n{number}## S\n```experiment\n{block}\n```"
    return lesson_from(tmp_path, text).steps[0].data


def test_the_manuals_example_is_of_todays_version():
    assert NUMBER in EXAMPLE


@pytest.mark.parametrize("lab", LABS)
def test_a_figure_has_the_defaults_of_its_lessons_version(tmp_path, lab):
    for number, saved in (("", {"version": 1}), (NUMBER, {})):
        data = figure_of(tmp_path, number, f'lab = "{lab}"')
        del data["show"]
        assert data == dump(load({"lab": lab, **saved}))


@pytest.mark.parametrize("start", ['lab = "descent"', 'preset = "step-too-long"'])
def test_a_blocks_own_keys_are_migrated_too(tmp_path, monkeypatch, start):
    monkeypatch.setattr(LABS["descent"], "version", 2)
    monkeypatch.setitem(
        migrations._MIGRATIONS, ("descent", 1), lambda data: data | {"steps": 2 * data["steps"]}
    )
    assert figure_of(tmp_path, "", f"{start}\nsteps = 7")["steps"] == 14
    assert figure_of(tmp_path, "", f"{start}\nsteps = 7\nversion = 2")["steps"] == 7


def test_an_unnumbered_lesson_keeps_a_preset_that_has_changed_since(tmp_path, monkeypatch):
    today = presets()["flip"]
    monkeypatch.setitem(presets(), "flip", replace(today, text=f"seed = 77\n{today.text}"))
    seeds = [figure_of(tmp_path, number, 'preset = "flip"')["seed"] for number in ("", NUMBER)]
    assert seeds == [0, 77]


def test_every_preset_of_the_first_version_opens():
    saved = versions._first_presets()
    assert [load(data).lab for data in saved.values()] == [data["lab"] for data in saved.values()]
    assert len(saved) == 69


def test_an_unnumbered_lesson_opens_with_the_flaws_that_its_check_names(
    command, tmp_path, monkeypatch
):
    monkeypatch.setattr("pltool._lessons.ASSETS", tmp_path)
    flawed = EXAMPLE.replace(', controls = ["given.mu"]', "")
    site = "site", "--lessons", tmp_path, "--out", tmp_path / "site"
    lesson_from(tmp_path, flawed)
    assert command(*site)[0] == 2
    lesson_from(tmp_path, flawed.replace(NUMBER, ""))
    assert command("list", "--lessons", tmp_path)[0] == 2
    status, printed, _ = command(*site)
    assert (status, "sets given.mu" in printed) == (0, True)
    assert "The gap reached" in (tmp_path / "site" / "lesson-mine.html").read_text("utf-8")
