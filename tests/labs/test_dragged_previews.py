"""What a drag shows in descent, projection, duality and tracking, against the finished run."""

import pickle
from collections.abc import Mapping
from dataclasses import is_dataclass

import numpy as np
import pytest

from pltool._engine.core.progress import silent
from pltool._engine.duality.dual_function import DualFunction
from pltool._engine.objectives import Objective
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._labs.tracking import outcome as tracking


@pytest.fixture(autouse=True)
def _overflow_is_a_result():
    with np.errstate(all="ignore"):
        yield


def assert_alike(one, other, tolerance=0.0):
    if is_dataclass(one):
        assert type(one) is type(other)
        one, other = vars(one), vars(other)
    if isinstance(one, Mapping):
        assert list(one) == list(other)
        one, other = list(one.values()), list(other.values())
    if isinstance(one, list | tuple):
        for pair in zip(one, other, strict=True):
            assert_alike(*pair, tolerance)
    elif isinstance(one, np.ndarray | float):
        np.testing.assert_allclose(one, other, rtol=tolerance, atol=tolerance)
    else:
        assert one == other


def dragged(preset, *settings, lacking=()):
    """The preview, the outcome as a later request finds it, and a run that was never dragged."""
    experiment = load(preset, settings)
    outcome = experiment.compute(lambda share: None)
    preview = outcome.preview(experiment)
    assert "report" not in vars(outcome)
    later, plain = pickle.loads(pickle.dumps(outcome)), outcome_of(experiment)
    assert later.report.message == plain.report.message
    assert [c.reason for c in later.report.checks] == [c.reason for c in plain.report.checks]
    scene = plain.scene(experiment)
    assert_alike(later.scene(experiment), scene)
    assert preview.layout == scene.layout
    assert set(preview.panels) == set(" ".join(scene.layout).split()) - {"algorithm", *lacking}
    return preview, scene


@pytest.mark.parametrize(
    ("preset", "setting", "tolerance"),
    [
        ("step-then-project", "start=[0.3, 1.1]", 0),
        ("step-too-long", "start=[1, 1]", 0),
        ("lasso-zeros", "steps=10", 0),
        ("fixed-point", "point=[2, 3]", 0),
        ("set-the-price", "multipliers=[0.37]", 1e-6),
        ("two-prices", "multipliers=[0.4, 1.3]", 1e-6),
    ],
)
def test_a_preview_has_the_laid_out_panels_of_the_scene(preset, setting, tolerance):
    preview, scene = dragged(preset, setting)
    for key, views in preview.panels.items():
        assert_alike(views, scene.panels[key], tolerance)
    assert_alike(preview.caption, scene.caption, tolerance)
    assert_alike(preview.algorithm, scene.algorithm)


def test_a_preview_of_tracking_lacks_only_the_baselines():
    preview, scene = dragged("orbit", "rounds=20")
    for key in ("theta", "gap"):
        assert_alike(preview.panels[key], scene.panels[key])
    for early, whole in zip(preview.panels["calls"], scene.panels["calls"], strict=True):
        assert_alike(early.marks, whole.marks[:-2])
        assert [mark.label for mark in whole.marks[-2:]] == ["needed", "cold start"]


def test_a_preview_of_tracking_leaves_the_scaling_to_the_whole_run():
    _, scene = dragged("orbit", "rounds=8", "scale_against=epsilon", lacking=["scaling"])
    assert "scaling" in scene.panels


@pytest.mark.parametrize(
    ("preset", "before", "after", "holder", "costly"),
    [
        ("orbit", "rounds=5", "rounds=6", tracking, "needed_calls"),
        ("duality-gap", "multipliers=[0.2]", "multipliers=[0.3]", DualFunction, "at"),
        ("linear-without-convexity", "start=[1, 1]", "start=[1, 2]", Objective, "constants"),
    ],
)
def test_a_drag_leaves_out_costly_work(preset, before, after, holder, costly, monkeypatch):
    outcome_of(load(preset, [before]))
    monkeypatch.delattr(holder, costly)
    experiment = load(preset, [after])
    assert experiment.compute(silent).preview(experiment).panels
