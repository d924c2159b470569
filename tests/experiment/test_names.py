"""Variables and parameters, through files, links, --set and sweeps."""

import tomllib

import pytest

import pltool
from pltool._experiment import load, load_shown
from pltool._experiment.files import to_toml
from pltool._experiment.links import link_to
from pltool._experiment.names import name_usage_of, slider_range, without_abandoned_names
from pltool._ui.sweeping import sliders_of

FIRM = {
    "kind": "typed",
    "variables": ["K", "L"],
    "maximize": "K^α L^(1 - α)",
    "subject_to": ["2K + 5L <= B", "K, L >= 0"],
    "parameters": {"α": 0.3, "B": 100},
}


def game(**problem):
    return {"lab": "game", "rounds": 60, "problem": {"kind": "typed", **problem}}


def refusal(data, *settings):
    with pytest.raises(pltool.PltoolError) as caught:
        load(data, settings)
    return str(caught.value)


def test_cobb_douglas_spends_its_shares_and_each_listed_sign_has_a_multiplier():
    summary = pltool.run({"lab": "duality", "problem": FIRM}).summary
    assert summary["primal"]["point"] == pytest.approx([15, 14])
    assert summary["multipliers"] == pytest.approx([15**0.3 * 14**0.7 / 100, 0, 0], abs=1e-6)


def test_names_survive_links_and_files():
    experiment = load(game(**FIRM), ["problem.parameters.α=-0.25"])
    assert experiment.problem.parameters == {"α": -0.25, "B": 100}
    assert load(link_to(experiment)) == experiment == load(tomllib.loads(to_toml(experiment)))
    assert hash(load(link_to(experiment))) == hash(experiment) != hash(load(game(**FIRM)))


def test_a_parameter_is_a_slider_and_a_control():
    experiment, display = load_shown(
        game(**FIRM) | {"show": {"controls": ["problem.parameters.B"]}}
    )
    assert display.controls == ("problem.parameters.B",)
    ranges = {each.title: (each.stops[0], each.stops[-1]) for each in sliders_of(experiment)}
    assert (ranges["α"], ranges["B"]) == ((0, 1), (0, 200))


@pytest.mark.parametrize("value", [0, 1e-4, 0.099, 0.999, 1, -3, 7.5, 1e9])
def test_a_slider_reaches_its_value(value):
    low, high = slider_range(value)
    assert low < value < high


def test_a_sweep_of_the_budget_scales_the_optimum():
    table = pltool.sweep({"lab": "duality", "problem": FIRM}, {"problem.parameters.B": [50, 200]})
    assert table["primal.value"].tolist() == pytest.approx([14.29279 / 2, 14.29279 * 2], rel=1e-5)


def test_a_misspelt_parameter_is_refused():
    assert "Did you mean B?" in refusal(game(**FIRM), "problem.parameters.b=3")


@pytest.mark.parametrize("which", ["variables", "parameters"])
def test_the_line_that_a_refusal_gives_mends_the_file(which):
    data = game(minimize="(x - θ)^2 + c", parameters={"c": 2})
    message = refusal(data)
    line = message[message.index(f"{which} = ") :].partition(", or a")[0].rstrip(".")
    data["problem"] |= tomllib.loads(line)
    assert len(load(data).start) == (2 if which == "variables" else 1)


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ({"maximize": "min x^2"}, "problem.maximize: the formula opens with min"),
        ({"minimize": r"\min_x x^2 + y^2"}, "y is a variable, but it is not under"),
        ({"minimize": "w1", "variables": ["w_1", "w₁"]}, "named twice"),
        ({"minimize": "K", "variables": ["K"], "parameters": {"K": 1}}, "named twice"),
        ({"minimize": "x", "variables": ["x", "sin"]}, "name of an operation"),
        ({"minimize": "x", "variables": ["x y"]}, "is not a name"),
        ({"minimize": "x + y", "parameters": {"x": 1}}, "x is a parameter"),
        ({"minimize": "ax", "parameters": {"a": "much"}}, "problem.parameters.a:"),
        ({"minimize": "ax", "parameters": [1]}, "not a table"),
        ({"minimize": "x1", "subject_to": ["x1 >= 0", "x_i <= 1, i = 1..20"]}, "limit of 20"),
    ],
)
def test_refusals(problem, words):
    assert words in refusal(game(**problem))


def test_a_pasted_problem_is_the_typed_one():
    slide = r"""$$\begin{aligned} \max_{x, y} \quad & xy \\
        \text{s.t.} \quad & x + y \le 2, \\ & x, y \ge 0 \end{aligned}$$"""
    pasted = load(game(minimize=slide))
    typed = load(game(maximize="xy", subject_to=["x + y <= 2", "x >= 0", "y >= 0"]))
    assert pasted.statement() == typed.statement()
    assert load(link_to(pasted)) == pasted


def test_every_unknown_name_is_found_at_once():
    data = game(minimize="a x^2 + bxy + price", subject_to=[r"\alpha K <= w_1"])
    assert name_usage_of(data).unknown == ["a", "b", "price", "α", "K", "w1"]


def test_a_name_goes_with_the_last_formula_that_had_it():
    before = game(**FIRM)
    after = game(**FIRM | {"subject_to": ["K + L <= 1"]})
    assert without_abandoned_names(before, after)["problem"]["parameters"] == {"α": 0.3}


@pytest.mark.parametrize("lab", ["landscape", "descent", "sgd", "tracking"])
def test_axes_carry_the_names(lab):
    objective = {"kind": "typed", "formula": "θ^2 + a w_1^2", "variables": ["θ", "w1"]}
    experiment = load({"lab": lab, "objective": objective | {"parameters": {"a": 2}}})
    scene = experiment.compute(lambda share: None).scene(experiment)
    views = [view for views in scene.panels.values() for view in views if view.x and view.y]
    assert ("θ", "w₁") in [(view.x.label, view.y.label) for view in views]
    assert experiment.statement()[0] == "minimize θ^2 + a*w1^2 (with a = 2)"
