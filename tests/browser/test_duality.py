"""Setting prices on the duality page, and carrying its problem to the other labs."""

import pytest
from playwright.sync_api import expect

from pltool._experiment import load


def test_a_price_is_dragged_slid_and_released(visitor):
    page = visitor.open("/duality").page
    caption = visitor.player.locator(".pl-caption")
    expect(caption).to_contain_text("At λ = 1, L is least where g = 1.25")
    visitor.settle()
    with visitor.new_run():
        visitor.nudge("Price λ")
    expect(caption).to_contain_text("At λ = 1.1,")
    page.mouse.click(*visitor.pixel("dual", 3, 3))
    visitor.wait_for_link(lambda link: load(link).multipliers == pytest.approx([3], abs=0.02))
    expect(caption).to_contain_text("the price is too high")
    with visitor.new_run():
        visitor.player.get_by_role("button", name="Best λ").click()
    expect(caption).to_contain_text("At λ = 2, q = 5 meets the optimum")
    with visitor.new_run():
        visitor.nudge("Price λ")
    visitor.type("Minimize", "2x^2")
    expect(caption).to_contain_text("At λ = 4, q = 8 meets the optimum")


def test_a_new_constraint_gets_a_price_and_the_problem_goes_to_the_game_and_back(visitor):
    page = visitor.open("/duality").page
    visitor.settle()
    with visitor.new_run():
        visitor.type("Subject to (2)", "x + y >= 3")
    expect(page.get_by_role("slider", name="Price λ")).to_have_count(2)
    problem = load(page.url).problem
    for lab in ("Game", "Race", "Duality"):
        page.get_by_role("button", name=f"{lab} →").click()
        visitor.wait_for_link(
            lambda link, lab=lab: f"/{lab.lower()}?" in link and "version" in link
        )
        assert load(page.url).problem == problem
