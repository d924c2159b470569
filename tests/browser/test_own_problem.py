"""A problem typed over a preset is the one that is solved and drawn."""

import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.links import link_to
from tests.browser.reading import shown


def enter(visitor, name, text):
    box = visitor.page.get_by_role("textbox", name=name, exact=True)
    with visitor.new_run():
        box.fill(text)
        box.press("Enter")


@pytest.mark.parametrize("link", ["/race", link_to(load("convex-lens"))], ids=["race", "game"])
def test_a_presets_box_goes_with_its_objective(visitor, link):
    page = visitor.open(link).page
    enter(visitor, "Minimize", "(x-3)^2+(y-3)^2")
    enter(visitor, "Subject to", "x+y<=4")
    enter(visitor, "Subject to (2)", "")
    expect(page.get_by_text("The minimum is 2, at (2, 2)")).to_be_visible()
    expect(page.get_by_text("over the whole space")).to_be_visible()


def test_the_switch_and_the_word_max_both_maximize(visitor):
    problem = {"kind": "typed", "minimize": "x + y", "subject_to": ["x^2 + y^2 <= 2"]}
    page = visitor.open(link_to(load({"lab": "game", "problem": problem, "rounds": 40}))).page
    with visitor.new_run():
        page.get_by_role("radio", name="Maximize").click()
    expect(page.get_by_text("The maximum is 2, at (1, 1)")).to_be_visible()
    enter(visitor, "Maximize", "min x - y")
    visitor.wait_for_link(lambda link: "minimize" in link)
    assert (shown(visitor).problem.minimize, shown(visitor).problem.maximize) == ("x - y", None)


def test_the_theorems_scaling_shows_what_the_run_uses(visitor):
    page = visitor.open(link_to(load("theorem-scaling", ["rounds=100"]))).page
    expect(page.get_by_role("slider", name="Drift C, for")).to_be_visible()
    expect(page.get_by_role("slider", name="Accuracy ε")).to_have_attribute("aria-valuetext", "0.1")
    expect(page.get_by_text("The gap at the start is M =")).to_be_visible()
