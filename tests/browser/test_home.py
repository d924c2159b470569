import re

from playwright.sync_api import expect

from pltool._labs import COURSE
from tests.browser.reading import record_text, text_on


def test_the_first_screen_is_worked_by_keyboard_and_the_bar_holds_the_course(visitor):
    page = visitor.open("/").page
    tax = visitor.player.get_by_role("slider")
    expect(tax).to_be_in_viewport(ratio=1)
    expect(visitor.player.get_by_text("With no tax")).to_be_in_viewport(ratio=1)
    tax.press("ArrowRight")
    expect(visitor.player.get_by_text("The tax is too low")).to_be_visible()
    tax.press("End")
    expect(visitor.player.get_by_text("The tax is too high")).to_be_visible()

    page.locator("button.term").first.press("Enter")
    expect(page.locator(".meaning:popover-open")).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="Change this game yourself").press("Enter")
    expect(page.get_by_role("heading", name="The two-player game")).to_be_visible()
    for width in (800, 1024, 1366):
        page.set_viewport_size({"width": width, "height": 768})
        shown = page.locator(".rc-overflow-item:not([aria-hidden=true])")
        expect(shown.get_by_test_id("stTopNavSection")).to_contain_text([*COURSE])


def test_the_essays_long_labels_are_whole_and_its_pointer_speaks_plainly(visitor):
    page = visitor.open("/").page
    visitor.settle()
    page.mouse.move(*visitor.pixel("theta", 2, 2.5))
    expect(page.get_by_text(re.compile(r"^At \(.*\), the bill is about"))).to_be_visible()
    record_text(visitor)
    corners = text_on(page.locator("[data-panel=lambda]").first, "marks")
    assert corners
    assert all(each["inside"] for each in corners)


def test_a_number_is_typed_as_an_answer_and_a_slip_costs_nothing(visitor):
    page = visitor.open("/lessons?lesson=05-prices&step=2").page
    box = page.get_by_label("Your answer")
    assert box.bounding_box()["width"] > 200
    box.fill("6,0")
    box.press("Enter")
    expect(page.get_by_text("with no comma")).to_be_visible()
    expect(box).to_have_value("6,0")
    box.fill("121/20")
    box.press("Enter")
    expect(page.get_by_text("✓ You said 6.05. The answer is 6.")).to_be_focused()
    page.reload()
    expect(page.get_by_text("✓ You said 6.05.")).to_be_visible()
    page.evaluate("localStorage.clear()")
