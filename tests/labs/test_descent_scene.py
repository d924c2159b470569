from pltool._experiment import load
from pltool._labs import outcome_of


def test_the_axis_of_a_descent_that_blows_up_holds_its_start_and_no_clipped_plateau():
    experiment = load({"lab": "descent", "method": {"step": 4}, "steps": 400})
    view = outcome_of(experiment).scene(experiment).panels["gap"][0]
    assert view.y.low < view.marks[-1].y[0] < view.y.high < 1e30


def test_the_rivals_of_a_users_method_keep_their_bounds():
    def mine(x, oracle):
        while True:
            x = x - 0.05 * oracle.gradient(x)
            yield x

    def bounds(**methods):
        experiment = load({"lab": "descent", "objective": {"kind": "quadratic"}, **methods})
        view = outcome_of(experiment).scene(experiment).panels["gap"][0]
        dashed = [mark for mark in view.marks if getattr(mark, "dash", "") == "dashed"]
        assert "theta" not in [mark.color for mark in dashed] or not methods
        return [mark.y.tolist() for mark in dashed]

    assert len(bounds()) == 2
    assert bounds(method=mine) == bounds()
