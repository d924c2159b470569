import re
from dataclasses import is_dataclass
from itertools import permutations

import numpy as np
import pytest

from pltool import PltoolError
from pltool._experiment import load
from pltool._experiment.edits import with_kind
from pltool._experiment.links import link_to
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import dump, keys_of
from pltool._labs import LABS


@pytest.mark.parametrize(
    ("lab", "setting", "message"),
    [
        ("tracking", "objective.mu=9", "objective.mu: μ = 9 cannot exceed β = 4"),
        ("game", "problem.mu=9", "problem.mu: μ = 9 cannot exceed"),
        ("game", "epsilon=0", "epsilon: 0 is not allowed: it must be at least"),
        ("game", "epsilon=-1", "epsilon: -1 is not allowed"),
        ("game", "epsilon=nan", "epsilon: nan is not allowed: it must be a finite number"),
        ("game", "epsilon=0,5", "written with a decimal point"),
        ("game", "start=[nan, 0]", "start.0: nan"),
        ("game", "start=[1, 2, 3]", "start: give 2 coordinates"),
        ("game", "start=1", "start: 1 is not a list"),
        ("game", "rounds=1000000000", "rounds: 1000000000 is not allowed: the limit is 100,000"),
        ("game", f"seed={2**63}", "the limit is 9,223,372,036,854,775,807."),
        ("game", 'lambda_player={kind="nupi", nu=1}', "1 is not allowed: the limit is 0.999."),
        ("game", "show.panels=lamda", "show.panels: lamda is not a panel. Did you mean lambda?"),
        ("projection", "show.panels=algorithm", "show.panels: algorithm is not a panel."),
        ("game", "rounds=2.5", "whole number"),
        ("game", "rounds=true", "rounds: true"),
        ("game", "round=5", "round: there is no such key. Did you mean rounds?"),
        (
            "game",
            "problem.kind=lense",
            "problem.kind: 'lense' is not a kind here. Did you mean lens?",
        ),
        ("game", "problem=lens", "problem: 'lens' is not a table"),
        ("game", "given=3", "given: 3 is not a table. Set its keys, such as given.mu."),
        ("game", "problem.optimum=[-2, 2]", "problem.optimum: move it"),
        ("game", "problem.shapes.3.radius=1", "Count from 0 to 0"),
        ("game", "domain.kind=ball", "domain: the lens lives on the box"),
        ("game", "version=3", "version: this pltool reads versions up to 2"),
        ("game", "lab=games", "Did you mean game?"),
        ("game", "rounds", "key.path=value"),
        ("tracking", "domain.lower=[4, 0]", "domain.lower: coordinate 1 is 4"),
        ("tracking", "domain.kind=whole_space", "domain: this needs a bounded domain"),
        (
            "tracking",
            "stop=never",
            "stop: 'never' is not allowed: choose 'certificate' or 'budget'",
        ),
    ],
)
def test_a_refusal_names_the_field_and_the_remedy(lab, setting, message):
    with pytest.raises(PltoolError, match=re.escape(message)):
        load({"lab": lab}, [setting])


def test_step_and_drift_together_are_refused_in_a_file_but_replace_each_other_in_settings():
    with pytest.raises(PltoolError, match=r"lambda_player\.drift"):
        load({"lab": "game", "lambda_player": {"step": 1, "drift": 1}})
    assert dump(load("lens", ["lambda_player.step=0.2"]).lambda_player) == {
        "kind": "swap_regret",
        "step": 0.2,
    }


def test_a_new_kind_keeps_the_constants_and_drops_the_old_kinds_keys():
    objective = load("orbit", ["objective.angle=30", "objective.kind=quadratic"]).objective
    assert dump(objective) == {"kind": "quadratic", "mu": 0.5, "beta": 12.0, "angle": 30.0}


def test_one_coordinate_of_a_default_point_can_be_set():
    x, y = load("game").start
    assert load("game", ["start.1=0.25"]).start == (x, 0.25)
    assert load("game", ["start.0=0.25"]).start == (0.25, y)
    assert load("descent", ["domain.center.0=1", "domain.kind=ball"]).domain.center == (1, 0)


@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_kind_is_kept_in_any_order_of_the_settings(order):
    settings = ["problem.kind=catalogue", "problem.objective.kind=star", "problem.objective={mu=1}"]
    objective = load("lens", [settings[each] for each in order] + ["domain={}"]).problem.objective
    assert (objective.kind, objective.mu) == ("star", 1)


def test_arrays_and_tuples_are_read_as_lists():
    for start in ((1, 2), np.array([1, 2]), [np.float32(1), np.array(2)]):
        assert load({"lab": "descent", "start": start}, ["start.0=0"]).start == (0, 2)
    with pytest.raises(PltoolError, match=r"start: 1\.0 is not a list"):
        load({"lab": "descent", "start": np.array(1.0)})


def test_a_menu_also_resets_what_suited_the_old_kind():
    kinds = {"problem": "catalogue", "problem.objective": "star"}
    experiment = load(with_kind(dump(load("lens", ["problem.beta=20"])), kinds))
    assert (experiment.problem.objective.kind, experiment.problem.objective.beta) == ("star", 20)
    assert experiment.domain.upper == (3, 3)


def test_the_domain_and_start_follow_a_formula_into_another_dimension():
    data = dump(load("orbit", ["objective.kind=typed", "domain.upper=[3, 5]"]))
    data["objective"]["formula"] = "x^2 + y^2 + z^2"
    experiment = load(refitted(data))
    assert (experiment.domain.upper, len(experiment.start)) == ((3, 5, 5), 3)


@pytest.mark.parametrize("formula", ["1", "1e3", "x + 1", "[x + 1]^2", "x·y − π", "2"])
def test_any_formula_survives_a_link(formula):
    experiment = load({"lab": "tracking", "objective": {"kind": "typed", "formula": formula}})
    assert load(link_to(experiment)).objective.formula == formula


def test_a_link_cut_anywhere_is_refused():
    link = link_to(load("disc-and-wall"))
    for length in range(len("/game?r"), len(link)):
        with pytest.raises(PltoolError, match="cut short"):
            load(link[:length])


def test_every_parameter_has_a_title_and_a_sentence_of_help():
    waiting = list(LABS.values())
    while waiting:
        for key in keys_of(waiting.pop()).values():
            waiting += filter(is_dataclass, key.types)
            if key.control is not None:
                assert key.control.title
                assert key.control.help.endswith((".", "…")), key.name
