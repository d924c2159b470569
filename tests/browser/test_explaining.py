import re

from playwright.sync_api import expect

import pltool
from tests.browser.test_player import THETA, color_at


def test_a_round_is_stepped_through_by_keyboard_and_a_symbol_lights_its_marks(visitor):
    trace = pltool.run("lens").trace
    before, after = (trace.loc[row, ["theta_1", "theta_2"]] for row in (0, 1))
    visitor.open("/game").seek(0)
    page, current = visitor.page, visitor.player.locator("[aria-current=step]")
    visitor.player.get_by_role("button", name="Next line").focus()
    for key in ("Enter", "ArrowDown"):
        page.keyboard.press(key)
    expect(current).to_contain_text(f"Mλ = λλ = ({trace.lambda_0[1]:.3g},")
    expect(visitor.panel("theta")).to_have_attribute("data-frame", "1")
    assert color_at(visitor, "theta", *before) == THETA != color_at(visitor, "theta", *after)
    for _ in range(3):
        page.keyboard.press("n")
    expect(current).to_contain_text(f"{trace.calls[1]} gradients")

    page.keyboard.press("Tab")
    expect(page.get_by_role("tooltip")).to_contain_text("multiplier λ")
    expect(visitor.panel("theta")).to_have_class(re.compile("pl-unlit"))
    expect(visitor.panel("lambda")).not_to_have_class(re.compile("pl-unlit"))
    assert color_at(visitor, "theta", *after) == THETA


def test_a_panel_explains_itself_and_leads_to_its_lesson(visitor):
    visitor.open("/game").settle()
    page, panel = visitor.page, visitor.panel("matrix")
    page.locator(".st-key-heading .pl-term[data-name=PL]").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Polyak")
    panel.locator("canvas").hover()
    expect(panel.locator(".pl-tooltip")).to_have_text(re.compile(r"^M leaves 24.\d% of .*\.$"))
    panel.get_by_role("button", name="Explain").press("Enter")
    expect(panel.get_by_role("note")).to_contain_text("λ-player's memory")
    link = panel.get_by_role("link").get_attribute("href")
    page.keyboard.press("Escape")
    expect(panel.get_by_role("note")).to_be_hidden()
    page.goto(link)
    expect(page.get_by_role("heading", name="One Hedge for each stock")).to_be_visible()


def test_the_games_further_charts_are_folded_so_that_the_result_comes_first(visitor):
    visitor.open("/game").settle()
    expect(visitor.panel("drift")).to_be_hidden()
    assert visitor.page.get_by_text("All 7 bounds held").bounding_box()["y"] < 1100
    visitor.player.get_by_role("button", name="Show 7 more charts").press("Space")
    visitor.panel("drift").scroll_into_view_if_needed()
    expect(visitor.panel("drift")).to_have_attribute("data-frame", "299")
