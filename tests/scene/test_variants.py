from pltool._engine.core.progress import silent
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._scene.variants import with_pinned_run
from pltool._serving.showing import Request, prepare


def test_a_pinned_run_shows_whether_or_not_the_first_view_has_a_name():
    experiment = load("convex-lens", ["rounds=5"])
    outcome = outcome_of(experiment)
    proved, alone = outcome.scene(experiment), outcome.preview(experiment)
    assert [scene.panels["theta"][0].name for scene in (proved, alone)] == ["Run", ""]
    for scene, pinned in ((proved, alone), (alone, proved)):
        marks = with_pinned_run(scene, pinned).panels["theta"][0].marks
        assert "pinned" in [getattr(mark, "label", "") for mark in marks]


def test_a_links_panel_that_the_run_has_lost_is_left_out():
    objective = {"kind": "typed", "formula": "x*log(x) + y^2"}
    halted = load({"lab": "descent", "objective": objective, "start": [-1, 1]})

    def picture(panels):
        return prepare(Request(halted, panels), None, None, silent).scene

    assert picture(("theta", "gap")) == picture(("theta",))
    assert picture(("gap", "algorithm")) == picture(None)


def test_the_pinned_label_is_on_the_run_and_not_on_its_bound():
    outcome = outcome_of(experiment := load("descent"))
    scene = outcome.scene(experiment)
    marks = with_pinned_run(scene, scene).panels["gap"][0].marks
    (named,) = (mark for mark in marks if mark.label == "pinned")
    assert named.y[-1] == outcome.trace()["gap"][-1]
