"""The lessons as a student and a teacher meet them, in the app and as static pages."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Visitor, serving

PLTOOL = sys.executable, "-m", "pltool"
MARKUP = "<img src=x onerror=alert(1)>"
WIDE = r"\begin{aligned} a &= " + "b + " * 30 + r"\\ &= \href{javascript:alert(3)}{c} \end{aligned}"
OWN_LESSON = f"""# On [0, 1) {MARKUP}

About {MARKUP}

## Step {MARKUP}

It is {{{{ distance }}}} away. <script>alert(2)</script>

![A bar](<figures/a bar.svg>)

$${WIDE}$$

```experiment
lab = "projection"
point = [3.0, 4.0]
domain = {{ kind = "ball", radius = 1.0 }}
```

```predict
question = "Which {MARKUP}"
options = ["This {MARKUP}", "> 5", "- 3", "$5 or $10"]
answer = 1
```
"""


@pytest.fixture
def own_lesson(tmp_path):
    (tmp_path / "own").mkdir()
    (tmp_path / "own" / "figures").mkdir()
    (tmp_path / "own" / "figures" / "a bar.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="20"/>'
    )
    (path := tmp_path / "own" / "10-mine.md").write_text(OWN_LESSON, encoding="utf-8")
    return path


@pytest.fixture
def visitor(visitor):
    """One who leaves no work behind in the tab that all tests share."""
    yield visitor
    visitor.page.evaluate("localStorage.clear()")


def assert_text_stayed_text(page):
    for start in ("On [0, 1)", "Step", "Which", "This"):
        expect(page.get_by_text(f"{start} {MARKUP}").first).to_be_visible()
    expect(page.get_by_text("It is 4 away. <script>alert(2)</script>")).to_be_visible()
    assert page.locator("img[src=x]").count() == 0
    for option in ("> 5", "- 3", "$5 or $10"):
        expect(page.get_by_text(option, exact=True)).to_be_visible()
    expect(page.get_by_role("img", name="A bar")).to_have_js_property("naturalWidth", 900)
    assert (page.locator("mtr").count(), page.locator("math [href]").count()) == (2, 0)


def test_a_student_predicts_and_solves_with_the_keyboard(visitor):
    page = visitor.page

    def press(name):
        button = page.get_by_role("button", name=name).first
        expect(button).to_be_visible()
        visitor.settle()
        for _ in range(60):
            if button.evaluate("(each) => each === document.activeElement"):
                return page.keyboard.press("Enter")
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {name}")

    page.goto(f"{visitor.address}/lessons")
    press("1. The rates of descent")
    visitor.wait_for_picture()
    with visitor.new_run():
        press("Next")
    explanation = page.get_by_text("Each step multiplies")
    expect(explanation).to_have_count(0)
    expect(visitor.player).to_have_attribute("inert", "")
    with visitor.new_run():
        press("Grow from the first step")
    expect(page.get_by_role("button", name="✗ Grow from the first step")).to_be_focused()
    expect(explanation).to_contain_text("−1.08")

    # The prose follows the run, and the question stays the one that was answered.
    with visitor.new_run():
        visitor.nudge("Step η", "ArrowLeft")
    expect(explanation).not_to_contain_text("−1.08")
    expect(page.get_by_text("What will the gap")).to_contain_text("0.52")
    expect(page.get_by_text("✓")).to_have_count(0)
    press("Reset this step")
    expect(page.get_by_text("✓ Fall at first")).to_be_visible()
    expect(explanation).to_contain_text("−1.08")

    visitor.open("/lessons?lesson=projection&step=7").settle()
    with visitor.new_run():
        visitor.type("Point x", "1.6, 3.4")
    expect(page.get_by_text("Solved.")).to_have_count(0)
    visitor.type("Point x", "1.5, -3.6")
    expect(page.get_by_text("Solved.")).to_be_visible()


def test_a_right_and_a_wrong_option_differ_in_colour(visitor):
    page = visitor.open("/lessons?lesson=projection&step=2").page
    page.get_by_role("button", name="It dips").click()
    right, wrong = (
        page.locator(f"button.{look}").evaluate("(each) => getComputedStyle(each).color")
        for look in ("right", "wrong")
    )
    assert right != wrong


def test_the_focus_follows_the_student_to_the_top_of_the_next_step(visitor):
    page = visitor.open("/lessons?lesson=projection").page
    with visitor.new_run():
        page.get_by_role("button", name="Next").last.press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Back").first).to_be_focused()


def test_work_outlives_a_reload_in_the_students_own_browser(visitor):
    page = visitor.page
    for step, option in ((2, "It dips"), (4, "Back on"), (5, "Acute all")):
        visitor.open(f"/lessons?lesson=projection&step={step}")
        with visitor.new_run():
            page.get_by_role("button", name=option).click()
    page.reload()
    expect(page.get_by_text("✓ Acute all")).to_be_visible()
    page.get_by_role("link", name="Lessons").click()
    expect(page.get_by_text("3 of 4 questions done")).to_be_visible()

    visitor.open("/lessons?lesson=projection&step=7").settle()
    visitor.type("Point x", "1.5, -3.6")
    expect(page.get_by_text("Solved.")).to_be_visible()
    page.wait_for_function("Object.keys(localStorage).some((name) => name.endsWith(':done'))")
    page.reload()
    expect(page.get_by_role("textbox", name="Point x")).to_have_value("1.5, -3.6")
    page.get_by_role("button", name="Reset this step").click()
    expect(page.get_by_text("Solved.")).to_have_count(0)
    page.goto(f"{visitor.address}/lessons")
    expect(page.get_by_text("✓ Finished")).to_have_count(1)

    page.get_by_text("Start afresh").click()
    page.get_by_role("button", name="Erase my work").click()
    expect(page.get_by_text("✓ Finished")).to_have_count(0)
    page.wait_for_function("!Object.keys(localStorage).some((name) => name.startsWith('pltool'))")


def test_a_lesson_is_read_and_answered_on_a_phone(browser, address):
    visitor = Visitor(browser, address, 390, 700, has_touch=True, is_mobile=True)
    page = visitor.open("/lessons?lesson=projection&step=2").page
    with visitor.new_run():
        page.get_by_role("button", name="It never goes under").tap()
    main = page.get_by_test_id("stMain")
    assert main.evaluate("(main) => main.scrollWidth") <= 390
    page.get_by_role("button", name="Next").last.scroll_into_view_if_needed()
    assert main.evaluate("(main) => main.scrollTop") > 300
    page.get_by_role("button", name="Next").last.tap()
    expect(page.get_by_role("heading", name="Never farther apart")).to_be_in_viewport()
    page.close()


@pytest.mark.thorough
def test_a_teachers_lesson_joins_the_list_and_a_mistake_names_its_line(browser, tab, own_lesson):
    command = *PLTOOL, "app", "--no-browser", "--lessons", own_lesson.parent, "--port"
    with serving(command) as address:
        visitor = Visitor(browser, address, page=tab)
        page = visitor.page
        page.goto(f"{address}/lessons")
        page.get_by_role("button", name="13. On [0, 1)").click()
        visitor.wait_for_picture()
        assert_text_stayed_text(page)

        own_lesson.write_text(OWN_LESSON.replace("distance", "distanse"), encoding="utf-8")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("line 7: distanse")
        expect(page.get_by_text("undefined")).to_have_count(0)

        own_lesson.write_text(OWN_LESSON.replace("point =", "piont ="), encoding="utf-8")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("10-mine.md, line 15: piont")
        visitor.leave()
    refused = subprocess.run(command[:-1], capture_output=True, text=True, timeout=60, check=False)
    assert refused.returncode != 0
    assert "10-mine.md, line 15: piont" in refused.stderr


@pytest.mark.thorough
def test_the_static_site_plays_with_no_server(browser, own_lesson, tmp_path):
    own_lesson.rename(own_lesson.with_name("fairness.md"))  # It replaces ours, the slowest to run.
    command = *PLTOOL, "site", "--lessons", own_lesson.parent, "--out", tmp_path / "site"
    subprocess.run(command, check=True, capture_output=True)
    visitor = Visitor(browser, "", moving=True, offline=True)
    page = visitor.page
    page.goto((tmp_path / "site" / "index.html").as_uri())
    expect(page.get_by_text("its settings are fixed")).to_be_visible()
    expect(page.get_by_role("link")).to_have_count(12)

    page.get_by_role("link", name="When a theorem does not apply").click()
    expect(page.get_by_text("The step size uses only")).to_be_hidden()
    page.get_by_text("Show what happens").first.click()
    expect(page.get_by_text("The step size uses only")).to_be_visible()
    player = page.locator("details").first.get_by_test_id("pltool-player")
    page.locator("details [data-scene]").first.scroll_into_view_if_needed()
    expect(player).to_have_attribute("data-frames", "100")
    expect(player).not_to_have_attribute("data-frame", "0")

    page.get_by_role("link", name="All lessons").click()
    page.get_by_role("link", name="On [0, 1)").click()
    assert_text_stayed_text(page)
    page.set_viewport_size({"width": 390, "height": 700})
    page.wait_for_function("document.documentElement.scrollWidth <= 390")
    page.close()
    assert not visitor.errors
    assert all(url.startswith(("file:", "data:", "blob:")) for url in visitor.requests)
