"""Presenting, comparing, and everything that leaves the app."""

import io
import runpy
import subprocess
import sys
from contextlib import contextmanager

import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import pltool
from pltool._experiment import load
from pltool._experiment.display import Display
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets_of
from pltool._labs import LABS
from tests.browser.driver import Visitor
from tests.support import one_in


@pytest.fixture
def offline(browser, tab):
    """A tab with no network at all."""
    tab.context.set_offline(True)
    visitor = Visitor(browser, "", page=tab, moving=True)
    yield visitor
    visitor.leave()
    tab.context.set_offline(False)
    assert not visitor.errors
    assert all(url.startswith(("file:", "data:", "blob:")) for url in visitor.requests)


def downloaded(visitor, button):
    with visitor.page.expect_download() as download:
        button.click()
    return download.value.path()


@pytest.mark.parametrize("lab", one_in(4, LABS))
def test_an_export_plays_with_no_server(offline, tmp_path, lab):
    path = tmp_path / "run.html"
    path.write_text(pltool.run(presets_of(lab)[0].name).to_html(), encoding="utf-8")
    assert path.stat().st_size < 6e6
    offline.open(path.as_uri())
    expect(offline.player).not_to_have_attribute("data-frame", "0")
    assert offline.page.locator("math").count() > 0


def test_a_result_shows_itself_in_a_notebook(offline):
    offline.page.set_content(pltool.run("flip")._repr_html_() * 2)
    for frame in offline.page.frames[1:]:
        expect(frame.get_by_test_id("pltool-player")).to_have_attribute("data-frames", "30")
    assert len(offline.page.frames) == 3


def test_a_panel_saves_as_a_png_and_a_run_as_a_video(offline, tmp_path):
    command = sys.executable, "-m", "pltool", "export", "flip", "--out", tmp_path / "flip.html"
    subprocess.run(command, check=True, capture_output=True)
    offline.open((tmp_path / "flip.html").as_uri()).seek(5)
    png = downloaded(offline, offline.panel("theta").get_by_role("button", name="PNG"))
    with Image.open(png) as image:
        assert (214, 25, 92) in {color for _, color in image.convert("RGB").getcolors(10**6)}

    offline.player.get_by_label("Speed").select_option("4")
    video = downloaded(offline, offline.player.get_by_role("button", name="Record"))
    (tmp_path / "video").write_bytes(video.read_bytes())
    size = offline.page.evaluate(
        """(url) => new Promise((resolve, reject) => {
            const video = document.createElement("video");
            Object.assign(video, {src: url, onerror: reject});
            video.onloadeddata = () => resolve([video.videoWidth, video.duration]);
        })""",
        (tmp_path / "video").as_uri(),
    )
    assert size[0] > 1000
    assert size[1] > 3


def test_the_share_dialog_gives_what_reproduces_the_run(visitor, tmp_path):
    expected, page = pltool.run("flip").trace, visitor.page
    visitor.open(link_to(load("flip"))).settle()
    run = visitor.state("run")
    page.get_by_role("button", name="Share").click()
    csv = downloaded(visitor, page.get_by_role("button", name="Trace"))
    assert pd.read_csv(io.BytesIO(csv.read_bytes())).equals(expected)
    toml = tmp_path / "saved.toml"
    toml.write_bytes(
        downloaded(visitor, page.get_by_role("button", name="Experiment")).read_bytes()
    )
    page.get_by_role("tab", name="Python").click()
    (tmp_path / "script.py").write_text(page.locator("code.language-python").inner_text())
    assert runpy.run_path(tmp_path / "script.py")["result"].trace.equals(expected)

    visitor.open("/tracking").settle()
    page.get_by_role("button", name="Share").click()
    page.get_by_role("tab", name="Open a file").click()
    page.locator("input[type=file]").set_input_files(toml)
    expect(visitor.player).to_have_attribute("data-run", run)


def test_the_share_dialog_gives_any_panel_as_a_figure(visitor, tmp_path):
    page = visitor.open(link_to(load("flip"))).page
    visitor.settle()
    page.get_by_role("button", name="Share").click()
    page.get_by_role("tab", name="Figure").click()
    preview = page.get_by_role("dialog").locator("img")

    @contextmanager
    def new_preview():
        before = preview.get_attribute("src")
        yield
        expect(preview).not_to_have_attribute("src", before)
        visitor.settle()

    with new_preview():
        visitor.choose("Panel", "OGD calls")
    with new_preview():
        page.get_by_role("dialog").get_by_role("spinbutton", name="Round").fill("9")
        page.keyboard.press("Enter")
    for kind in ("svg", "pdf"):
        pltool.run("flip").save_figure(path := tmp_path / f"calls.{kind}", "calls", 9)
        button = page.get_by_role("button", name=kind.upper(), exact=True)
        assert downloaded(visitor, button).read_bytes() == path.read_bytes()
    with Image.open(downloaded(visitor, page.get_by_role("button", name="PNG", exact=True))) as png:
        assert png.width == 2000


def test_a_teachers_link_pins_a_round_and_keeps_one_control(visitor):
    display = Display(present=True, round=40, panels=("theta", "calls"), controls=("problem.beta",))
    link = link_to(load("lens"), display)
    assert load(link) == load("lens")
    visitor.open(link).settle()
    assert (visitor.state("frame"), visitor.player.locator("[data-panel]").count()) == ("39", 2)
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(visitor.page.get_by_test_id("stSlider")).to_have_count(1)
    visitor.page.keyboard.press("PageDown")
    expect(visitor.player).to_have_attribute("data-frame", "54")
    visitor.page.keyboard.press("2")
    assert visitor.panel("calls").bounding_box()["width"] > 1200
    with visitor.new_run():
        visitor.nudge("β")
    assert "show.present=true" in visitor.page.url


def test_a_pinned_run_is_drawn_and_compared(visitor):
    visitor.open("/game").settle()
    with visitor.new_run():
        visitor.page.get_by_role("button", name="Pin run").click()
    with visitor.new_run():
        visitor.nudge("β")
    expect(visitor.page.get_by_role("row", name="Smoothness β 8.0 10.0")).to_be_attached()
    labels = visitor.panel("calls").evaluate(
        "({panel}) => panel.plot.labels.map((each) => each.text)"
    )
    assert f"pinned {pltool.run('lens').trace.calls.sum():,}" in labels


def test_a_teachers_link_can_offer_one_players_step(visitor):
    display = Display(controls=("players.0.lambda_player.step",))
    visitor.open(link_to(load("dual-step"), display)).settle()
    before = load(visitor.page.url).players
    with visitor.new_run():
        visitor.nudge("Step")
    visitor.wait_for_link(lambda link: load(link).players != before)
    assert load(visitor.page.url).players[1:] == before[1:]
