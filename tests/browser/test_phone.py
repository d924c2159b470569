"""The main pages at 390 pixels, worked by touch."""

import pytest
from playwright.sync_api import expect

import pltool
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.reading import alert
from tests.support import one_in

WIDTH = 390


def cut_off(locator):
    """The text of those that run off the screen, or that their own box does not hold."""
    return locator.evaluate_all(
        """(all, width) => all.filter((each) => {
            const {left, right} = each.getBoundingClientRect();
            return left < 0 || right > width || each.scrollWidth > each.clientWidth + 2
                || each.scrollHeight > each.clientHeight + 4;
        }).map((each) => each.textContent)""",
        WIDTH,
    )


def open_menu(phone):
    phone.settle()
    phone.page.get_by_role("button", name="Expand sidebar").tap()


def scrubs_by_touch(phone):
    scrubber = phone.player.get_by_role("slider", name="Timeline")
    assert scrubber.bounding_box()["width"] > 150
    scrubber.tap()
    middle = int(phone.state("frames")) / 2
    assert int(phone.state("frame")) == pytest.approx(middle, rel=0.1, abs=1)


def test_the_menu_leads_from_home_through_the_lessons_to_a_lab(phone):
    page = phone.open("/").page
    scrubs_by_touch(phone)
    menu = page.get_by_test_id("stSidebarNav")
    open_menu(phone)
    menu.get_by_role("link", name="Lessons").tap()
    expect(page.get_by_role("heading", name="Lessons")).to_be_in_viewport()
    phone.open("/lessons?lesson=descent&step=1")
    assert phone.player.locator("[aria-label=Timeline]").bounding_box()["width"] > 150
    open_menu(phone)
    menu.get_by_role("link", name="Tracking").tap()
    phone.wait_for_link(lambda link: "/tracking?" in link)


@pytest.mark.parametrize("lab", one_in(3, LABS))
def test_a_lab_fits_and_its_settings_can_be_reached(phone, lab):
    page = phone.open(f"/{lab}").page
    phone.settle()
    if phone.state("frames") != "1":
        scrubs_by_touch(phone)
    page.get_by_text("with the numbers").tap()
    expect(page.locator(".st-key-verdicts td").first).to_be_visible()
    parts = ".pl-panel, .pl-controls, .pl-caption, .st-key-verdicts td:not(:has(.katex))"
    assert not cut_off(page.locator(parts))
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= WIDTH
    open_menu(phone)
    expect(page.get_by_role("combobox", name="Preset")).to_be_in_viewport()


def test_a_mistake_shows_over_the_open_sidebar(phone):
    phone.open("/projection")
    open_menu(phone)
    phone.type("Point x", "one, 2")
    expect(alert(phone)).to_contain_text("Point x, coordinate 1: 'one' is not allowed")
    expect(alert(phone)).to_be_in_viewport(ratio=1)
    assert alert(phone).evaluate(
        """(alert) => {
            const {left, top} = alert.getBoundingClientRect();
            alert.style.pointerEvents = "auto";
            return alert.contains(document.elementFromPoint(left + 20, top + 10));
        }"""
    )


def test_a_sweeps_cells_keep_their_exponents(phone):
    page = phone.open(link_to(load({"lab": "descent", "steps": 60}))).page
    page.get_by_text("Sweep two settings").tap()
    page.get_by_role("button", name="Run 7 × 7").tap()
    cells = page.locator(".cells button")
    expect(cells).to_have_count(49)
    assert "×10⁻" in "".join(cells.all_inner_texts())
    assert not cut_off(page.locator(".cells button, .cells .tick"))


def test_without_a_full_screen_there_is_no_button_for_it(phone):
    phone.page.goto(phone.address + "/game", wait_until="commit")
    phone.page.evaluate("delete Element.prototype.requestFullscreen")
    phone.wait_for_picture()
    expect(phone.player.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(phone.player.get_by_role("button", name="Full screen")).to_be_hidden()
    phone.page.keyboard.press("f")  # The fixture would report an error.


def assert_verdicts_are_paragraphs(page):
    cells = page.locator("[class*=verdicts] td:not(:has(.katex, math))")
    expect(cells.first).to_be_visible()
    assert not cut_off(cells)
    assert min(cell.bounding_box()["width"] for cell in cells.all()) > 0.7 * WIDTH


def test_verdicts_fit_in_a_lesson(phone):
    page = phone.open("/lessons?lesson=counterexamples&step=1").page
    with phone.new_run():
        page.get_by_role("button", name="The steps are too long").tap()
    page.get_by_text("Verdicts", exact=True).tap()
    assert_verdicts_are_paragraphs(page)


def test_verdicts_fit_in_an_offline_page(phone):
    phone.page.set_content(pltool.run("flip").to_html())
    phone.page.get_by_text("with the numbers").tap()
    assert_verdicts_are_paragraphs(phone.page)


def test_the_game_can_be_played_while_its_picture_is_in_sight(phone):
    phone.open("/game")
    expect(phone.panel("theta")).to_be_in_viewport(ratio=0.9)
    expect(phone.player.get_by_role("slider", name="Timeline")).to_be_in_viewport(ratio=1)


def test_a_panels_buttons_take_a_second_line_before_they_crowd_its_title_out(phone):
    phone.open("/game?problem.kind=typed&rounds=5&show.present=true&version=1")
    phone.page.set_viewport_size({"width": 300, "height": 700})
    panel = phone.panel("theta")
    disc = panel.get_by_role("button", name="+ Disc").bounding_box()
    whole = panel.bounding_box()
    assert disc["x"] + disc["width"] <= whole["x"] + whole["width"] + 1
    assert panel.locator(".pl-title").bounding_box()["width"] > 60
