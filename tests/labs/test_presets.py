"""What every lab owes, tried on every preset."""

import json
import re
import tomllib

import numpy as np
import pytest

import pltool
from pltool._experiment import load
from pltool._experiment.files import to_toml
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets, presets_of
from pltool._labs import LABS, outcome_of
from pltool._paths import ASSETS, SITE
from pltool._render.wire import encode
from tests.explanations import assert_explained


@pytest.mark.parametrize("name", presets())
def test_a_preset_runs_and_draws(name):
    experiment = load(name)
    outcome = outcome_of(experiment)
    summary = json.loads(json.dumps(pltool.Result(experiment, outcome).summary, allow_nan=False))
    assert summary["message"].endswith(".")
    assert all(check["reason"] for check in summary["checks"])
    sentences = [summary["message"], *summary["warnings"]]
    sentences += [check["reason"] for check in summary["checks"]]
    assert not re.search(r"\de[-+]\d\d", " ".join(sentences)), "write it with format_number"
    with np.errstate(all="ignore"):
        assert outcome.notes()
        size = len(encode(scene := outcome.scene(experiment)))
    assert_explained(scene, experiment)
    assert size < (300_000 if presets_of(experiment.lab)[0].name == name else 1_000_000)


@pytest.mark.parametrize("name", presets())
def test_links_and_files_hold_the_whole_experiment(name):
    experiment = load(name)
    assert load(link_to(experiment)) == experiment
    assert load("https://example.org/course" + link_to(experiment) + "&utm_source=x") == experiment
    assert load(tomllib.loads(to_toml(experiment))) == experiment


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_has_a_page_three_presets_and_defaults_that_run(lab):
    assert (SITE / "pages" / f"{lab}.py").is_file()
    assert len({preset.point for preset in presets_of(lab)}) >= 3
    assert pltool.run({"lab": lab}).summary["status"] == "completed"


def test_preset_names_are_unique():
    assert len(presets()) == len(list((ASSETS / "presets").glob("*/*.toml")))
