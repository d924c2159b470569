import sys

import pytest
from playwright.sync_api import expect

from pltool._experiment import load
from pltool._experiment.links import link_to
from tests.browser.driver import Visitor, serving
from tests.browser.reading import alert, shown
from tests.support import one_in


def test_a_deep_link_as_a_plain_streamlit_servers_first_request(browser, tab):
    command = sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"
    with serving((*command, "--server.address=127.0.0.1", "--server.port")) as address:
        visitor = Visitor(browser, address, page=tab).open(link_to(load("flip")))
        expect(visitor.page.get_by_role("link", name="Lessons")).to_be_visible()
        assert visitor.state("frames") == "30"
        assert shown(visitor) == load("flip")
        visitor.leave()


def test_a_change_outlives_another_page_and_a_reload(visitor):
    visitor.open("/game")
    with visitor.new_run():
        visitor.nudge("β")
    run, link = visitor.state("run"), visitor.page.url
    assert shown(visitor).problem.beta == 10
    with visitor.new_run():
        visitor.go_to("tracking")
    expect(alert(visitor)).to_have_count(0)
    visitor.go_to("game")
    expect(visitor.player).to_have_attribute("data-run", run)
    expect(visitor.page).to_have_url(link)
    visitor.page.reload()  # a new session, which has only the link to go by
    expect(visitor.player).to_have_attribute("data-run", run)


def test_the_back_button_undoes_a_change(visitor):
    visitor.open("/game").settle()
    run = visitor.state("run")
    with visitor.new_run():
        visitor.nudge("β")
    visitor.page.go_back()
    expect(visitor.player).to_have_attribute("data-run", run)


def test_the_start_can_be_clicked_and_dragged(visitor):
    visitor.open("/tracking").settle()
    with visitor.new_run():
        visitor.page.mouse.click(*visitor.pixel("theta", 2, -2))
    assert shown(visitor).start == pytest.approx((2, -2), abs=0.03)
    visitor.drag("theta", (2, -2), (1, 2.5))
    visitor.wait_for_link(lambda link: load(link).start == pytest.approx((1, 2.5), abs=0.03))


def test_shapes_can_be_added_moved_resized_and_deleted(visitor):
    def shapes_become(holds):
        visitor.wait_for_link(lambda link: holds(load(link).problem.shapes))

    visitor.open(
        link_to(load({"lab": "game", "problem": {"kind": "catalogue", "shapes": []}}))
    ).settle()
    visitor.player.get_by_role("button", name="+ Disc").click()
    shapes_become(len)
    (disc,) = shown(visitor).problem.shapes
    visitor.drag("theta", disc.center, (-2, 0))
    shapes_become(lambda shapes: shapes[0].center == pytest.approx((-2, 0), abs=0.03))
    rim = visitor.panel("theta").evaluate(
        "({panel: {view}}) => [...view.marks.find((mark) => mark.origin).at.data]"
    )
    visitor.drag("theta", rim, (-1.5, 0))
    shapes_become(lambda shapes: shapes[0].radius == pytest.approx(0.5, abs=0.04))
    x, y = visitor.pixel("theta", -2, 0)
    visitor.page.mouse.click(x + 15, y - 13)
    shapes_become(lambda shapes: not shapes)


def test_bad_input_keeps_the_picture_and_the_setting(visitor):
    visitor.open(link_to(load("lens", ["problem.mu=5", "problem.beta=5"]))).settle()
    run = visitor.state("run")
    visitor.nudge("β", "ArrowLeft")
    expect(alert(visitor)).to_contain_text("μ = 5 cannot exceed β = 4")
    assert visitor.state("run") == run
    with visitor.new_run():
        visitor.nudge("μ", "Home")
    expect(alert(visitor)).to_have_count(0)
    assert shown(visitor).problem.beta == 4


@pytest.mark.parametrize(
    ("link", "cause"),
    one_in(
        3,
        [
            ("/game?rounds=30&problem.m", "cut short"),
            ("/game?rounds=1000000000&version=1", "Rounds T: 1000000000 is not allowed"),
            ("/game?**b**<i>x</i>=1&version=1", "**b**<i>x</i>: there is no such key"),
        ],
        first=2,
    ),
)
def test_a_bad_link_names_its_cause_and_shows_no_run_in_its_place(visitor, link, cause):
    visitor.page.goto(visitor.address + link)
    expect(alert(visitor)).to_contain_text(cause)
    expect(visitor.player).to_have_count(0)
    visitor.choose("Preset", "The lens")
    visitor.wait_for_picture()


def test_typing_a_problem_from_the_default_page(visitor):
    visitor.open("/game").settle()
    with visitor.new_run():
        visitor.choose("Function", "Type a problem")
    with visitor.new_run():
        visitor.type("Subject to", "x + y + z ≤ 1")
    assert len(shown(visitor).start) == 3
    expect(visitor.page.locator(".katex annotation", has_text=r"x + y + z \le 1")).to_have_count(1)
    visitor.type("Minimize", "sinn(x)")
    expect(alert(visitor)).to_contain_text("Did you mean sin?")
    expect(visitor.page.get_by_role("textbox", name="Minimize")).to_have_value("sinn(x)")


def test_a_long_run_shows_progress_and_the_next_change_interrupts_it(visitor):
    visitor.page.goto(
        visitor.address + link_to(load("lens", ["rounds=100000", "theta_player.stop=budget"]))
    )
    expect(visitor.page.get_by_role("progressbar")).to_be_attached()
    visitor.nudge("Rounds", "Home")
    expect(visitor.player).to_have_attribute("data-frames", "10", timeout=8000)
