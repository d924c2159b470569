"""The essay on Home says what its runs do, and terms are defined where they first appear."""

import re
from functools import cache

import numpy as np
import pytest

import pltool
from pltool._labs import LABS
from pltool._lessons import home
from pltool._lessons.definitions import with_definitions
from pltool._lessons.home_figures import FIGURES
from pltool._lessons.proof import run_step
from pltool._paths import SITE
from pltool._render.markup import to_html
from pltool._scene.glossary import TERMS

STEPS = home.essay().steps


@cache
def result(index):
    return pltool.run({**STEPS[index].data, "show": {}})


def captions(index):
    caption = FIGURES[index](run_step(STEPS[index]).scene, result(index).trace).caption
    return np.array(caption.templates)[caption.choice.rows]


@pytest.mark.parametrize("index", range(len(FIGURES)))
def test_a_section_has_its_numbers_and_its_figure(index):
    assert len(STEPS) == len(FIGURES)
    section = home.section(index)
    assert not re.search(r"\{\{|\$|undefined", section.html)
    assert section.playback.round == (None if index == len(STEPS) - 1 else 0)


def test_the_caption_judges_the_readers_tax_as_the_algebra_does():
    """The plant chooses (3 − λ, 2 − λ/2), so its smoke is 8 − 2.5λ against a cap of 4."""
    taxes, said = result(0).trace["lambda_1"].to_numpy(), captions(0)
    right = np.char.startswith(said, "That is it")
    assert right.any()
    assert np.abs(taxes[right] - 1.6).max() < 0.05
    assert all("too low" in each for each in said[(taxes > 0) & (taxes < 1.55)])
    assert all("too high" in each for each in said[taxes > 1.65])


@pytest.mark.parametrize(("index", "prices"), [(1, [1.6]), (2, [1.2, 0.4]), (3, [1.2, 0.4])])
def test_the_players_find_the_prices_that_balance_the_gradient(index, prices):
    assert result(index).summary["multipliers"] == pytest.approx(prices, abs=0.02)
    assert "{" not in captions(index)[-1], "every cap is just met"


def test_every_lab_is_in_the_course():
    packages = {path.parent.name for path in (SITE / "pltool/_labs").glob("*/experiment.py")}
    assert set(LABS) == packages


def marked(text, earlier=""):
    html = with_definitions(to_html(text), "game", "a", to_html(earlier))
    return re.findall(r'<button class="term"[^>]*>(.*?)</button>', html, re.DOTALL), html


def test_a_term_is_marked_once_and_carries_the_glossarys_meaning():
    terms, html = marked("The gap & the swap\nregret. The gap again, and the simplex.")
    assert terms == ["gap", "swap\nregret", "simplex"]
    target = re.findall(r'popovertarget="([^"]+)"', html)[-1]
    assert re.search(rf'id="{target}".*?</strong> (.*?)</div>', html)[1] == TERMS["simplex"].meaning


def test_a_term_is_not_marked_in_a_formula_or_a_link_or_where_the_text_defines_it():
    assert marked(r"$\text{gap}$, [regret](a.html), a simplex, which is a *simplex*.")[0] == []
    assert marked("The gap and the mixture.", earlier="A gap.")[0] == ["mixture"]


def test_punctuation_stays_on_the_line_of_its_term():
    assert "convex</button>,</span> since" in marked("It is not convex, since it bends.")[1]


@pytest.mark.parametrize("index", [0, 1])
def test_the_first_figures_explain_themselves_in_the_essays_words(index):
    scene = FIGURES[index](run_step(STEPS[index]).scene, result(index).trace)
    for (view,) in scene.panels.values():
        assert not re.search("Lagrangian|objective|multiplier", view.explanation.text)
