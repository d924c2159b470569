"""test_presets.py tries every preset's panels. These are the ones that no preset draws."""

from importlib import import_module

import pytest

import pltool
from pltool._labs import LABS
from pltool._labs.common.prose import with_terms
from pltool._scene import Explanation
from tests.explanations import assert_explained, assert_sound
from tests.games import typed

OTHERS = {
    "halted": typed("log(x)", start=[-1.0], rounds=5),
    "scaling": {"lab": "tracking", "rounds": 5, "scale_against": "epsilon"},
    "phase": {"lab": "race", "rounds": 5, "picture": "phase"},
    "learners": {
        "lab": "regret",
        "rounds": 9,
        "first": "follow_the_leader",
        "second": "online_gradient",
    },
    "no price": {"lab": "duality", "problem": {"kind": "typed", "minimize": "x^2"}},
}


@pytest.mark.parametrize("name", OTHERS)
def test_every_panel_explains_itself(name):
    result = pltool.run(OTHERS[name])
    assert_explained(result._scene, result._experiment)


@pytest.mark.parametrize("lab", LABS)
def test_every_explanation_is_short_and_leads_to_a_real_step(lab):
    module = import_module(f"pltool._labs.{lab}.explanations")
    declared = [*vars(module).values(), *module.EXPLANATIONS.values()]
    for explanation in (each for each in declared if isinstance(each, Explanation)):
        assert_sound(explanation)


def test_a_panel_defines_the_terms_on_its_curves():
    (view, _) = pltool.run({"lab": "tracking", "rounds": 5})._scene.panels["calls"]
    assert view.explanation.terms == ["OGD", "closed form", "budget τₜ", "cold start"]


def test_a_pages_text_marks_only_a_terms_first_use():
    marked = with_terms("PL is PL, with a budget.", "game")
    assert marked.count('class="pl-term"') == 2
    assert ">PL</span> is PL, with a <span" in marked
