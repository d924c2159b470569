"""The picture of a game or a race during a drag, and the report that follows it."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from pltool._engine.core.progress import silent
from pltool._engine.game.analysis import references
from pltool._engine.theory.check import Check
from pltool._experiment import load
from pltool._experiment.presets import presets_of
from pltool._labs import outcome_of
from pltool._render.wire import encode
from tests.support import one_in

DISC = 'problem.shapes=[{kind = "disc", center = [-0.6, 0.1], radius = 0.6}]'
TYPED = {
    "lab": "game",
    "problem": {"kind": "typed", "minimize": "(x - 2)^2 + y^2", "subject_to": ["x + y <= 1"]},
}
GAMES = [
    *one_in(4, [(preset.name, []) for preset in presets_of("game")]),
    ("lens", [DISC]),
    (TYPED, []),
    (TYPED, ["problem.subject_to=[]"]),
    (TYPED, ["lambda_player.kind=barrier"]),
]


@pytest.fixture(autouse=True)
def overflow_is_a_result():
    with np.errstate(all="ignore"):
        yield


def is_optimum(mark):
    return getattr(mark, "symbol", "") == "star"


def without_optimum(scene, keys):
    run = scene.panels["theta"][0]
    marks = [mark for mark in run.marks if not is_optimum(mark)]
    panels = {key: scene.panels[key] for key in keys}
    panels["theta"] = [replace(run, marks=marks, name="", explanation=None)]
    return encode(replace(scene, panels=panels, definitions=()))


@pytest.mark.parametrize(("source", "settings"), GAMES, ids=str)
def test_a_preview_has_the_full_scenes_panels_over_the_timeline(source, settings):
    experiment = load(source, [*settings, "rounds=60"])
    preview = experiment.compute(silent).preview(experiment)
    scene = outcome_of(experiment).scene(experiment)
    shown = sorted(set(" ".join(scene.layout).split()) - {"algorithm"})
    assert sorted(preview.panels) == shown
    assert without_optimum(preview, shown) == without_optimum(scene, shown)
    early, late = (
        [
            (mark.label, mark.at.tolist())
            for mark in each.panels["theta"][0].marks
            if is_optimum(mark)
        ]
        for each in (preview, scene)
    )
    assert early == late or (not early and experiment.posed.optimum is None)


def refuse(*arguments, **keywords):
    raise AssertionError("a preview must not need this")


@pytest.mark.parametrize("source", ["lens", TYPED, "orbits"], ids=str)
def test_a_preview_judges_nothing_and_its_outcome_can_be_finished_elsewhere(source, monkeypatch):
    experiment = load(source, ["rounds=60"])
    with monkeypatch.context() as patch:
        patch.setattr(Check, "__init__", refuse)
        patch.setattr(references, "slsqp", refuse)
        if experiment.lab == "game":  # a race plots the gap to the optimum
            patch.setattr(references, "proof_of", refuse)
            patch.setattr(references, "find_reference", refuse)
        outcome = experiment.compute(silent)
        outcome.preview(experiment)
    resumed, direct = pickle.loads(pickle.dumps(outcome)), outcome_of(load(source, ["rounds=60"]))
    assert repr(resumed.report) == repr(direct.report)
    assert resumed.notes() == direct.notes()
    assert encode(resumed.scene(experiment)) == encode(direct.scene(experiment))


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ([], "completed"),
        (['problem.subject_to=["x <= 0", "x >= 1"]'], "infeasible"),
        (['problem.subject_to=["x^2 + y^2 <= 0"]', "lambda_player.kind=barrier"], "undefined"),
    ],
)
def test_the_status_that_a_race_draws_by_is_the_reports(settings, status):
    outcome = load(TYPED, [*settings, "rounds=20"]).compute(silent)
    assert outcome.status == outcome.report.status == status
