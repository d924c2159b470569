"""What becomes of the other settings when a menu chooses a new kind."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from pltool._experiment import load
from pltool._experiment.presets import presets, presets_of
from pltool._experiment.schema import dump
from pltool._labs import LABS, outcome_of
from pltool._pages.lab_state import LabState
from pltool._pages.messages import report_of
from pltool._ui.sweeping import sliders_of

BALL = {"kind": "ball", "center": [0.0, 0.0], "radius": 5.0}


def opened(source, *settings):
    experiment = load(source, settings)
    state = LabState(experiment.lab, experiment.lab, {})
    state.open(lambda: dump(experiment), "It")
    return state


def after(state, edits=(), **kinds):
    """The draft as the page next shows it."""
    state.edit(dict(edits))
    state.check()
    if kinds:
        state.choose_kinds({path.replace("__", "."): kind for path, kind in kinds.items()})
    assert state.check()[1] == ""
    return state.draft


@pytest.mark.parametrize(
    ("lab", "edits", "kinds"),
    [
        ("descent", {"method.step": 0.1}, {"method": "nesterov"}),
        ("sgd", {"step": 0.05}, {"objective": "star"}),
        ("regret", {"payoffs.stocks": 5, "payoffs.hold": 100}, {"payoffs": "adversary"}),
        ("projection", {"point": [1.0, 4.0], "domain.radius": 2.0}, {"domain": "l1_ball"}),
        ("landscape", {"domain": BALL, "start": [1.0, 1.0]}, {"objective": "star"}),
        ("game", {"lambda_player": {"kind": "hedge"}, "start": [1.0, 1.0]}, {"problem": "typed"}),
        ("game", {"theta_player": {"kind": "best_response"}}, {"lambda_player": "hedge"}),
    ],
)
@pytest.mark.parametrize("reloaded", [False, True])
def test_what_the_user_set_outlives_a_new_kind(lab, edits, kinds, reloaded):
    state = opened({"lab": lab})
    draft = after(state, edits)
    if reloaded:
        # A link cannot tell a default from the same value set by hand.
        state, edits = opened(draft), {k: v for k, v in edits.items() if k != "payoffs.hold"}
    draft = after(state, **kinds)
    for path, value in edits.items():
        table, _, name = path.rpartition(".")
        assert (draft[table] if table else draft)[name] == value
    assert state.notice == ""


def test_a_default_follows_the_kind_that_it_depends_on():
    assert after(opened("lens"), lambda_player="ascent")["theta_player"]["kind"] == "gradient_step"
    assert after(opened({"lab": "regret"}), payoffs="adversary")["payoffs"]["hold"] == 20


def test_a_default_player_gives_way_before_it_can_cause_an_error():
    race = after(opened({"lab": "race"}), problem="typed")
    assert race["players"][0]["theta_player"]["kind"] == "backtracking"
    game = after(opened("lens"), {"order": "simultaneous"})
    assert game["theta_player"]["kind"] == "gradient_step"


def test_a_disabled_control_shows_the_value_in_effect(monkeypatch):
    def page():
        from pltool._pages.form import form
        from pltool._pages.lab_state import LabState
        from pltool._ui.drawing import draw

        state = LabState.opening("tracking")
        state.edit({"theorem_scaling": True})
        draw(form(state, state.check()[0]))

    monkeypatch.setattr(LABS["tracking"], "in_effect", lambda _: {"epsilon": 200**-0.5})
    slider = AppTest.from_function(page).run(timeout=30).select_slider("tracking:epsilon")
    assert (slider.disabled, slider.value) == (True, 0.07071)


def test_a_level_that_means_something_else_is_not_carried_over():
    state = opened({"lab": "fairness", "rule": {"kind": "ratio"}})
    assert after(state, {"rule.level": 0.9}, rule="parity")["rule"]["level"] == 0.02


@pytest.mark.parametrize("lab", ["game", "race", "descent", "sgd", "landscape"])
def test_a_typed_function_never_keeps_a_presets_domain(lab):
    key = "problem" if lab in ("game", "race") else "objective"
    for preset in presets_of(lab):
        data = dump(preset.experiment)
        if data[key]["kind"] != "typed":
            fresh = {"lab": lab, key: {"kind": "typed"}, "schedule": data.get("schedule")}
            expected = dump(load({k: v for k, v in fresh.items() if v}))["domain"]
            for state in (opened(preset.name), opened(preset.name, "seed=5")):
                state.choose_kinds({key: "typed"})
                assert dump(load(state.draft))["domain"] == expected, preset.name


def test_a_setting_that_cannot_be_used_is_named_and_comes_back():
    state = opened({"lab": "game", "problem": {"kind": "typed"}})
    assert after(state, {"domain": BALL}, problem="lens")["domain"]["kind"] == "box"
    assert "Domain Θ" in state.notice
    assert after(state, problem="typed")["domain"] == BALL
    assert state.notice == ""


def test_a_look_at_another_kind_loses_nothing():
    state = opened({"lab": "game", "problem": {"kind": "typed"}})
    typed = after(state, {"problem.minimize": "x^4 + y^2", "problem.subject_to": ["x >= 1"]})
    after(state, problem="catalogue", problem__objective="star")
    assert after(state, problem="typed") == typed

    state = opened({"lab": "descent"})
    after(state, {"objective.beta": 20, "objective.mu": 10}, objective="ripple")
    assert after(state, objective="shoulder")["objective"] == {
        "kind": "shoulder",
        "mu": 10,
        "beta": 20,
    }


@pytest.mark.parametrize(
    ("lab", "edits", "message"),
    [
        ("projection", {"point": ["a", "1"]}, "Point x, coordinate 1: 'a' is not"),
        ("game", {"problem.mu": 9}, "PL constant μ: μ = 9 cannot exceed β = 8. Lower μ or"),
        ("game", {"problem.shapes.0": {"kind": "disc", "center": ["b"]}}, "Disc 1 › Centre, co"),
        ("tracking", {"domain.lower": [4, 0]}, "Domain Θ › Lower corner: coordinate 1 is 4"),
        ("race", {"players.1.theta_player.step": -1}, "Player 2 › θ-player › Step η: -1 is"),
        ("game", {"theta_player.stop": "budget", "order": "simultaneous"}, "Order of play: “Warm"),
        ("descent", {"objective": {"kind": "typed", "formula": "x_y +"}}, "Formula: "),
        ("regret", {"seed": "my_seed"}, "Seed: 'my_seed' is not"),
    ],
)
def test_an_error_names_the_control(lab, edits, message):
    state = opened({"lab": lab})
    state.edit(edits)
    assert state.check()[1].startswith(message)


def test_advice_in_a_result_names_the_control():
    state = opened({"lab": "descent", "method": {"step": 4}, "steps": 400})
    state.experiment = load(state.draft)
    report = outcome_of(state.experiment).report
    assert "method.step" in report.message
    assert report_of(state, report).message == report.message.replace("method.step", "“Step η”")


def test_an_error_in_a_file_keeps_its_key():
    state = opened("lens")
    state.open(lambda: {"lab": "game", "problem": {"mu": 9}}, "The file", as_keys=True)
    assert "problem.mu: " in state.refusal


def test_a_sweep_names_its_settings_apart_and_without_keys():
    for preset in presets().values():
        titles = [each.title for each in sliders_of(preset.experiment)]
        assert len(set(titles)) == len(titles)
        assert not re.search(r"[._]", "".join(titles))


def test_a_sweep_offers_the_constant_step_only_where_the_run_takes_it():
    assert "step" not in [each.path for each in sliders_of(load("minibatches"))]
    assert "step" in [each.path for each in sliders_of(load("noise-floor"))]


@pytest.mark.parametrize("sense", ["minimize", "maximize"])
def test_a_presets_domain_goes_with_its_formula_whatever_the_sense(sense):
    state = opened("orbits")
    after(state, {f"problem.{sense}": state.draft["problem"]["minimize"]})
    state.type_objective(sense, "-(x-3)^2-(y-3)^2")
    assert after(state)["domain"] == {"kind": "whole_space"}


@pytest.mark.parametrize(
    "edit", [{"problem.subject_to.0": "x + y <= 1"}, {"problem.subject_to": ["x + y <= 1"]}]
)
def test_only_a_proxy_that_the_user_wrote_outlives_its_constraint(edit):
    state = opened("proxy-for-theta")
    theirs = state.draft["problem"]["proxies"]
    assert after(state, {"problem.subject_to.1": "x <= 5"})["problem"]["proxies"] == theirs
    assert after(state, edit)["problem"]["proxies"] == []

    for state in (opened("proxy-for-theta"), opened("proxy-for-theta", "rounds=20")):
        after(state, {"problem.proxies.0": "x + y <= 0.9"})
        for each in (state, opened(state.draft)):
            assert after(each, edit)["problem"]["proxies"] == ["x + y <= 0.9"]
