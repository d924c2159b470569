from pltool._experiment import load
from pltool._labs import outcome_of


def test_the_axis_of_a_descent_that_blows_up_holds_its_start_and_no_clipped_plateau():
    experiment = load({"lab": "descent", "method": {"step": 4}, "steps": 400})
    view = outcome_of(experiment).scene(experiment).panels["gap"][0]
    assert view.y.low < view.marks[-1].y[0] < view.y.high < 1e30
