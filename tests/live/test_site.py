"""The live site, from a plain file server and under a sub-path, in real browsers."""

import re
import tomllib
from urllib.parse import quote

import pandas as pd
import pytest
from playwright.sync_api import expect

import pltool
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets_of
from pltool._labs import LABS, outcome_of
from pltool._labs.common.verdicts import headline
from pltool._lessons import lesson_files
from pltool._lessons.reading import read_lesson
from tests.browser.test_firefox import PLAYER, firefox  # noqa: F401
from tests.live.hosting import hosting
from tests.live.test_session import LESSON
from tests.live.visiting import LiveVisitor, hosted_site
from tests.support import soon
from tests.test_numpy_alone import needs_no_table

pytestmark = pytest.mark.thorough

ENDLESS = "def slow(x, oracle):\n    while True:\n        pass\n    yield x\n"


@pytest.fixture(scope="session")
def site(runtime, tmp_path_factory):
    with hosted_site(tmp_path_factory.mktemp("www"), "--lessons", LESSON.parent) as (_, address):
        yield address


def watched(visitor):
    yield visitor
    assert not visitor.errors
    assert all(url.startswith((visitor.address, "blob:", "data:")) for url in visitor.requests)


@pytest.fixture
def newcomer(browser, site):
    visitor = LiveVisitor(browser, site)
    yield from watched(visitor)
    visitor.page.close()


@pytest.fixture(scope="session")
def started(browser, site):
    return LiveVisitor(browser, site).open("/game/").wait_until_live()


@pytest.fixture
def visitor(started):
    """One whose engine is running already."""
    yield from watched(started)


def settings(visitor):
    return load(visitor.page.url)


def set_rounds(visitor, rounds):
    visitor.unfold("Exact values")
    box = visitor.page.get_by_role("textbox", name="The experiment as TOML")
    box.fill(box.input_value().replace("rounds = 300", f"rounds = {rounds}"))
    box.blur()


def held_back(visitor):
    """The runtime's download waits until the function that this returns is called."""
    routes = []
    visitor.page.context.route("**/runtime/manifest.json", routes.append)

    def release():
        while not routes:
            visitor.page.wait_for_timeout(20)
        routes[0].continue_()

    return release


def test_a_page_opens_on_a_stored_run_and_keeps_a_change_for_the_engine(newcomer):
    release = held_back(newcomer)
    stored = newcomer.open("/game/").state("run")
    assert newcomer.state("live") is None
    newcomer.nudge("β")
    expect(newcomer.status).to_contain_text("Your change will follow")
    release()
    newcomer.wait_until_live().wait_for_link(lambda link: "problem.beta=10.0" in link)
    assert newcomer.state("run") != stored
    assert settings(newcomer) == load("lens", ["problem.beta=10"])


def test_a_link_to_other_settings_never_shows_the_stored_run(newcomer):
    release, link = held_back(newcomer), link_to(load("lens", ["rounds=25"]))
    newcomer.page.goto(newcomer.address + link.replace("?", "/?"))
    expect(newcomer.status).to_contain_text("This run will follow")
    expect(newcomer.player).to_have_count(0)
    release()
    expect(newcomer.wait_until_live().player).to_have_attribute("data-frames", "25")


def test_lessons_can_be_read_before_the_engine_and_work_outlasts_a_reload(newcomer):
    release = held_back(newcomer)
    newcomer.open("/lessons/?lesson=descent")
    newcomer.press("Next")
    newcomer.press("Fall, but slowly")
    release()
    newcomer.expect_text("✓ Fall at first")
    newcomer.page.context.unroute("**/runtime/manifest.json")
    release = held_back(newcomer)
    newcomer.page.reload()
    newcomer.expect_text("Step 2 of")
    expect(newcomer.page.locator(".st-key-lesson h2")).to_be_visible()
    expect(newcomer.page.locator("main")).not_to_contain_text("Fall, but slowly")
    expect(newcomer.player).to_have_count(0)
    release()
    newcomer.expect_text("✗ Fall, but slowly")


@pytest.mark.parametrize("lab", [lab for lab in LABS if lab != "projection"])
def test_every_lab_follows_a_slider_with_no_second_download(visitor, lab):
    before = len(visitor.requests)
    visitor.follow(link_to(load({"lab": lab})))
    first = settings(visitor)
    with visitor.new_run():
        visitor.sidebar.locator("[type=range]:enabled:visible").first.press("ArrowRight")
    visitor.wait_for_link(lambda link: load(link) != first)
    assert visitor.state("live") == "true"
    assert not [url for url in visitor.requests[before:] if "/runtime/" in url]


def test_the_picture_follows_a_handle_before_it_is_let_go(visitor):
    visitor.follow(link_to(experiment := load("obtuse-angle")))
    mouse, before = visitor.page.mouse, visitor.state("run")
    mouse.move(*visitor.pixel("set", *experiment.point))
    mouse.down()
    mouse.move(*visitor.pixel("set", experiment.point[0] - 0.5, experiment.point[1]), steps=4)
    expect(visitor.player).not_to_have_attribute("data-run", before)
    assert settings(visitor) == experiment
    mouse.up()
    visitor.wait_for_link(lambda link: load(link) != experiment)
    assert settings(visitor).point[0] == pytest.approx(experiment.point[0] - 0.5, abs=0.05)


def test_a_typed_problem_is_solved_and_a_mistake_loses_nothing(visitor):
    visitor.follow(link_to(load({"lab": "game", "problem": {"kind": "typed"}})))
    visitor.type("Minimize", "(x - 3)^2 + (y +")
    visitor.expect_text("out of date")
    expect(visitor.page.get_by_role("textbox", name="Minimize")).to_have_value("(x - 3)^2 + (y +")
    visitor.type("Minimize", "(x - 3)^2 + (y + 1)^2")
    visitor.wait_for_link(lambda link: load(link).problem.minimize == "(x - 3)^2 + (y + 1)^2")
    value = pltool.run(visitor.page.url).summary["reference"]["objective"]
    visitor.expect_text(f"{value:.6g}")


def test_a_long_run_shows_progress_can_be_stopped_and_gives_way_to_a_newer_one(visitor):
    visitor.follow(link_to(load("lens")))
    set_rounds(visitor, 100_000)
    expect(visitor.status.get_by_role("progressbar")).to_be_visible()
    visitor.press("Stop")
    visitor.expect_text("The run was stopped")
    visitor.press("Share")
    visitor.press("Close")
    visitor.settle()
    visitor.expect_text("The run was stopped")
    visitor.nudge("β")
    expect(visitor.status.get_by_role("progressbar")).to_be_visible()
    visitor.page.get_by_role("slider", name="Rounds").press("Home")
    expect(visitor.player).to_have_attribute("data-frames", "10", timeout=5000)


def test_share_lets_a_long_run_go_on(visitor):
    visitor.follow(link_to(load("lens")))
    visitor.page.evaluate(
        """() => {
          const bar = document.querySelector("#status progress");
          window.shares = [];
          new MutationObserver(() => bar.hidden || shares.push(bar.value))
            .observe(bar, { attributes: true });
        }"""
    )
    set_rounds(visitor, 20_000)
    visitor.page.wait_for_function("shares.at(-1) > 0.3")
    visitor.press("Share")
    expect(visitor.page.get_by_role("textbox", name="Link")).to_have_value(re.compile("20000"))
    visitor.press("Close")
    shares = visitor.page.evaluate("shares")
    assert shares == sorted(shares)


def test_share_gives_files_and_a_figure_for_another_sites_page(visitor, newcomer, tmp_path):
    visitor.follow(link_to(experiment := load("lens", ["rounds=25"])))
    visitor.press("Share")
    with visitor.page.expect_download() as download:
        visitor.press("Experiment (.toml)")
    assert load(tomllib.loads(download.value.path().read_text("utf-8"))) == experiment
    line = visitor.page.get_by_role("textbox", name="Embed").input_value()
    visitor.press("Close")
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{line}', "utf-8")
    with hosting(tmp_path) as course:
        newcomer.page.goto(course.address)
        newcomer.requests.clear()
        frame = newcomer.page.frame_locator("iframe")
        player = frame.get_by_test_id("pltool-player")
        expect(player).to_have_attribute("data-frames", "25", timeout=120_000)
        expect(frame.get_by_role("navigation")).to_be_hidden()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_experiment_file_opens(visitor, tmp_path, encoding):
    visitor.follow(link_to(load("lens")))
    (path := tmp_path / "mine.toml").write_text(
        '# θ\r\nlab = "game"\r\nrounds = 17', encoding, newline=""
    )
    visitor.press("Share")
    visitor.page.get_by_label("Open an experiment file").set_input_files(path)
    expect(visitor.player).to_have_attribute("data-frames", "17")


@pytest.mark.parametrize(
    "name", [each.name for each in presets_of("fairness") if not needs_no_table(each)]
)
def test_a_preset_on_real_data_gives_its_native_results(visitor, name):
    native = pltool.run(name)
    visitor.follow(link_to(experiment := load(name)), patience_ms=120_000)
    visitor.expect_text(headline(outcome_of(experiment).report.checks))
    visitor.press("Share")
    with visitor.page.expect_download() as download:
        visitor.press("Trace (.csv)")
    visitor.press("Close")
    ours = pd.read_csv(download.value.path())
    assert ours["g_0"].mean() == pytest.approx(native.trace["g_0"].mean(), abs=0.03)


def test_changes_that_wait_together_are_all_made(newcomer):
    release = held_back(newcomer)
    newcomer.open("/game/").unfold("Half-planes and discs")
    newcomer.press("Add Half-plane")
    newcomer.press("Add Disc")
    release()
    newcomer.wait_until_live().wait_for_link(lambda link: "disc" in link)
    assert [each.kind for each in settings(newcomer).problem.shapes] == ["half_plane", "disc"]


def test_an_endless_loop_ends_when_its_page_is_left(newcomer):
    newcomer.open(f"/descent/#code={quote(ENDLESS)}").wait_until_live().press("Run")
    expect(newcomer.status).to_contain_text("Running your algorithm")
    newcomer.go_to("sgd")
    newcomer.wait_until_live().settle()


def test_presenting_hides_all_but_the_picture(visitor):
    visitor.follow(link_to(load("lens")))
    visitor.press("Present")
    expect(visitor.page.get_by_role("navigation")).to_be_hidden()
    expect(visitor.sidebar).to_be_hidden()
    visitor.press("All controls")
    expect(visitor.sidebar).to_be_visible()


@pytest.mark.parametrize("slug", lesson_files())
def test_every_step_shows_and_its_challenge_can_be_solved(visitor, slug):
    steps = read_lesson(lesson_files()[slug]).steps
    for number, step in enumerate(steps, start=1):
        visitor.follow(f"/lessons?lesson={slug}&step={number}")
        visitor.expect_text(f"Step {number} of {len(steps)}")
        expect(visitor.page.locator(".error")).to_have_count(0)
        if hasattr(step.question, "goals"):
            visitor.press("Show a solution")
            visitor.expect_text("Solved.")


def test_an_algorithm_races_names_its_faulty_line_stops_and_outlasts_a_reload(newcomer):
    newcomer.open("/descent/").unfold("Write your own algorithm")
    box = newcomer.page.get_by_role("textbox", name="Your algorithm")
    example = box.input_value()
    newcomer.press("Run")
    expect(newcomer.page.locator("#answers")).to_contain_text("With gradient", timeout=120_000)
    box.fill(example.replace("previous = x\n", "previous = y\n"))
    expect(newcomer.sidebar.get_by_text("of an earlier text")).to_be_visible()
    newcomer.press("Run")
    expect(newcomer.sidebar.get_by_role("alert")).to_contain_text(re.compile("line 5", re.I))
    expect(newcomer.sidebar.locator("mark")).to_have_text("5")
    box.fill(ENDLESS)
    newcomer.press("Run")
    newcomer.press("Stop")
    expect(newcomer.sidebar.get_by_role("alert")).to_contain_text("stopped")
    newcomer.page.reload()
    newcomer.wait_until_live().settle()
    expect(box).to_have_value(ENDLESS)


def test_code_in_a_link_is_shown_and_runs_only_when_asked(newcomer):
    code = "def linked(m):\n    print('it ran')\n    while True:\n        yield np.ones(m)\n"
    newcomer.open(f"/race/#code={quote(code)}").wait_until_live()
    expect(newcomer.page.get_by_role("textbox", name="Your algorithm")).to_have_value(code)
    assert len(newcomer.page.frames) == 1  # there is no sandbox yet
    newcomer.press("Run")
    expect(newcomer.sidebar.locator("pre")).to_have_text("it ran", timeout=120_000)
    expect(newcomer.page.locator("#answers")).to_contain_text("your linked")


def test_neither_linked_code_nor_the_example_loses_ones_own_text(newcomer):
    newcomer.open("/descent/").wait_until_live().unfold("Write your own algorithm")
    box = newcomer.page.get_by_role("textbox", name="Your algorithm")
    box.fill("# mine")
    newcomer.follow("/descent/#code=%23%20linked")
    expect(box).to_have_value("# linked")
    box.fill("# linked, and changed")
    newcomer.press("Example")
    newcomer.page.reload()
    newcomer.unfold("Write your own algorithm")
    for text in ("# linked, and changed", "# mine", "# linked, and changed"):
        newcomer.press("My earlier text")
        expect(box).to_have_value(text)


def test_a_lesson_sets_an_algorithm_as_its_challenge(visitor):
    visitor.follow("/lessons?lesson=own-step&step=2")
    visitor.press("Show a solution")
    expect(visitor.page.get_by_role("textbox", name="Your algorithm")).to_have_value(
        re.compile("best constant step")
    )
    visitor.press("Run")
    visitor.expect_text("Solved.")
    box = visitor.page.get_by_role("textbox", name="Your algorithm")
    box.fill("# mine")
    visitor.page.get_by_role("link", name="Lessons").click()
    visitor.page.once("dialog", lambda question: question.accept())
    visitor.press("Start afresh")
    expect(visitor.page.get_by_role("button", name="Start afresh")).to_have_count(0)
    visitor.follow("/lessons?lesson=own-step&step=2")
    expect(box).to_have_value(re.compile("0.01"))


def test_firefox_starts_the_engine_and_follows_a_slider(firefox, site):  # noqa: F811
    firefox.open(f"{site}/tracking/")
    assert soon(lambda: firefox.evaluate(f"{PLAYER}?.dataset.live"), 120), firefox.errors
    run, link = firefox.evaluate(f"[{PLAYER}.dataset.run, location.href]")
    firefox.evaluate("document.querySelector('#sidebar [type=range]').focus()")
    firefox.press("ArrowRight")
    assert soon(lambda: firefox.evaluate("location.href") != link)
    assert soon(lambda: firefox.evaluate(f"{PLAYER}.dataset.run") != run)
    assert not firefox.errors
