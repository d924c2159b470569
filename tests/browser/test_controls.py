"""A control does what it says, and nothing else."""

import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.display import Display
from pltool._experiment.links import link_to
from tests.browser.reading import alert, shown

TYPED = {"kind": "typed", "minimize": "(x - 2)^2 + y^2", "subject_to": ["x <= 1", "y >= 1"]}


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_click(visitor, place, pause_ms):
    """With a pause in which the page may change under the pointer."""
    mouse = visitor.page.mouse
    mouse.move(*place)
    for count in (1, 2):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        visitor.page.wait_for_timeout(pause_ms)


@pytest.mark.thorough
def test_a_step_outlives_a_change_of_method(visitor):
    visitor.open(link_to(load({"lab": "descent"}))).settle()
    visitor.nudge("Step η")
    visitor.wait_for_link(lambda link: load(link).method.step)
    visitor.choose("Method", "Nesterov")
    visitor.wait_for_link(lambda link: load(link).method.kind == "nesterov")
    assert shown(visitor).method.step == 0.01


def test_a_players_folder_stays_open_and_like_players_are_told_apart(visitor):
    players = [{"lambda_player": {"kind": "ascent", "step": step}} for step in (0.1, 0.5)]
    page = visitor.open(link_to(load({"lab": "race", "rounds": 10, "players": players}))).page
    expect(page.get_by_role("button", name="1. Projected ascent, step η 0.1")).to_be_visible()
    page.get_by_role("button", name="2. Projected ascent, step η 0.5").click()
    visitor.choose("λ-player", "Optimistic")
    expect(page.get_by_role("button", name="2. Optimistic ascent")).to_be_visible()
    expect(page.get_by_role("combobox", name="λ-player")).to_be_visible()
    visitor.wait_for_link(lambda link: "optimistic" in link)
    assert shown(visitor).players[1].lambda_player.step == 0.5


@pytest.mark.parametrize("pause_ms", [0, 250])
def test_a_double_click_removes_one_player(visitor, pause_ms):
    players = [{"lambda_player": {"kind": "ascent", "step": step}} for step in (0.1, 0.2, 0.5)]
    before = load({"lab": "race", "rounds": 10, "players": players})
    page = visitor.open(link_to(before)).page
    removes = page.get_by_role("button", name="Remove")
    for number in (1, 2):
        page.get_by_role("button", name=f"{number}. Projected").click()
        expect(removes).to_have_count(number)
    visitor.settle()
    double_click(visitor, middle(removes.first), pause_ms)
    visitor.wait_for_link(lambda link: len(load(link).players) < 3)
    expect(removes).to_have_count(1)
    assert shown(visitor).players == before.players[1:]


@pytest.mark.parametrize("pause_ms", [0, 250])
def test_a_double_click_deletes_one_constraint_and_leaves_the_start(visitor, pause_ms):
    before = load({"lab": "game", "rounds": 10, "problem": {"kind": "catalogue"}})
    visitor.open(link_to(before)).settle()
    x, y = visitor.pixel("theta", *before.problem.shapes[0].center)
    with visitor.new_run():
        double_click(visitor, (x + 15, y - 13), pause_ms)
    visitor.nudge("Rounds")  # Whatever the clicks sent has arrived before this does.
    visitor.wait_for_link(lambda link: load(link).rounds > 10)
    assert shown(visitor).problem.shapes == before.problem.shapes[1:]
    assert shown(visitor).start == before.start


def test_a_double_click_on_a_panels_button_does_not_reach_the_plot(visitor):
    visitor.open("/game").settle()
    double_click(visitor, middle(visitor.panel("theta").get_by_title("Enlarge")), 100)
    assert visitor.panel("theta").bounding_box()["width"] > 900
    assert shown(visitor) == load("lens")


def test_a_table_takes_numbers_as_fast_as_they_are_typed(visitor):
    page = visitor.open(link_to(load("three-phases", ["rounds=30"]))).page
    layout = visitor.panel("market").bounding_box()

    def cell(row, column):
        return page.get_by_role("textbox", name=f"Row {row}, column {column}")

    def rows_become(*rows):
        visitor.wait_for_link(lambda link: load(link).payoffs.rows == rows)

    cell(1, "A").click()
    with visitor.new_run():
        page.keyboard.type("1\n")
    page.keyboard.type("2\n-3\n")
    rows_become((1, 4, 0), (2, 5, 0), (-3, 4, 5))
    assert visitor.panel("market").bounding_box() == layout
    for column, digit in zip("ABC", "789", strict=True):
        cell(2, column).click()
        page.keyboard.type(digit)
    page.get_by_role("button", name="Remove row 1").dblclick()
    rows_become((7, 8, 9), (-3, 4, 5))

    cell(2, "B").evaluate(
        """(box) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text", "1\\t2\\r\\n3\\t4\\r\\n");
            box.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
        }"""
    )
    rows_become((7, 8, 9), (-3, 1, 2), (0, 3, 4))
    add = page.get_by_role("button", name="Add column")
    for _ in range(5):
        add.click()
    expect(add).to_be_disabled()
    visitor.wait_for_link(lambda link: load(link).payoffs.count == 8)
    visitor.type("Row 3, column B", "1,5")
    expect(alert(visitor)).to_contain_text("Payoffs, row 3, column B: '1,5' is not allowed")
    visitor.choose("Preset", "Three phases")
    expect(cell(3, "B")).to_have_value("4")


def test_a_proxy_goes_with_its_constraint(visitor):
    problem = {**TYPED, "proxies": ["x <= 0.9", "y >= 1.1"]}
    visitor.open(link_to(load({"lab": "game", "rounds": 10, "problem": problem}))).settle()
    visitor.unfold("Function details")
    visitor.type("Smooth proxies", "")
    visitor.wait_for_link(lambda link: load(link).problem.proxies == ("", "y >= 1.1"))
    visitor.type("Smooth proxies", "x <= 0.8")
    visitor.wait_for_link(lambda link: load(link).problem.proxies[0])
    visitor.type("Subject to", "")
    visitor.wait_for_link(lambda link: load(link).problem.subject_to == ("y >= 1",))
    assert shown(visitor).problem.proxies == ("y >= 1.1",)


def test_a_mistake_is_seen_from_the_answers_and_they_fade(visitor):
    page = visitor.open(link_to(load({"lab": "game", "rounds": 10, "problem": TYPED}))).page
    answers = page.locator(".st-key-answers")
    page.get_by_role("heading", name="Verdicts").scroll_into_view_if_needed()
    visitor.type("Subject to (2)", "y >= sinn(x)")
    expect(alert(visitor)).to_contain_text("Subject to (2): ")
    expect(alert(visitor)).to_contain_text("out of date")
    expect(alert(visitor)).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("heading", name="Verdicts")).to_be_in_viewport()
    expect(answers).not_to_have_css("opacity", "1")
    visitor.type("Subject to (2)", "y >= sin(x)")
    expect(answers).to_have_css("opacity", "1")


def test_a_clicker_advances_the_run_whichever_control_was_touched(visitor):
    display = Display(present=True, round=1, controls=("problem.beta", "start"))
    page = visitor.open(link_to(load("lens"), display)).page
    controls = (
        page.get_by_role("slider", name="β"),
        page.get_by_role("button", name="Pin run"),
        page.get_by_role("textbox", name="Start"),
        visitor.player.get_by_label("Speed"),
    )
    for clicks, control in enumerate(controls, start=1):
        control.press("PageDown")
        expect(visitor.player).to_have_attribute("data-frame", str(15 * clicks))
    expect(controls[0]).to_have_attribute("aria-valuetext", "8")
    expect(controls[3]).to_have_value("1")


def test_a_link_is_copied_without_https_and_escape_closes_the_dialog(visitor):
    page = visitor.open(link_to(load("flip"))).page
    page.evaluate("delete Navigator.prototype.clipboard")  # as on a plain-HTTP address
    page.get_by_role("button", name="Share").click()
    page.get_by_role("tab", name="Link").click()
    page.get_by_role("tabpanel", name="Link").get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_attached()
    page.get_by_role("tab", name="Download").click()
    with page.expect_download():
        page.get_by_role("button", name="Trace").click()
    page.keyboard.press("Home")
    assert visitor.state("frame") == "29"
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)

    visitor.unfold("Exact values")
    box = page.get_by_role("textbox", name="TOML")
    box.press("Control+a")
    box.press("Control+v")
    assert load(box.input_value()) == load("flip")


@pytest.mark.parametrize("pause_ms", [30, 350])
def test_a_double_click_takes_one_step_of_a_lesson(visitor, pause_ms):
    page = visitor.open("/lessons?lesson=projection&step=3").page
    for name, step in (("Next", 4), ("Back", 3)):
        visitor.settle()
        with visitor.new_run():
            double_click(visitor, middle(page.get_by_role("button", name=name).first), pause_ms)
        page.wait_for_timeout(500)
        visitor.settle()
        expect(page.get_by_text(f"Step {step} of")).to_be_visible()
