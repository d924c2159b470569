"""The real app in Chromium: every lab's frame rate, and the wait for a typed problem."""

import tempfile
import time
from pathlib import Path

import numpy as np

import pltool
from benchmarks import report
from benchmarks._hand import MOVES, timed
from benchmarks._plotly_frames import plotly_frame_rate
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.driver import Visitor, chromium, serving

# A frame counts only if the playhead moved in it, so a player that skips work gains nothing.
FRAME_RATE = """async (root) => {
    const {clock} = root.querySelector("[data-panel]").panel.host;
    if (!clock.playing) clock.toggle();
    clock.seek(0);
    const began = performance.now();
    let [frames, last] = [0, NaN];
    while (performance.now() - began < 4000) {
        await new Promise(requestAnimationFrame);
        frames += clock.time !== last;
        last = clock.time;
    }
    return frames / ((performance.now() - began) / 1000);
}"""


def opened(browser, address, link, **size):
    visitor = Visitor(browser, address, moving=True, **size)
    visitor.open(link, patience_ms=120_000).settle()
    visitor.page.wait_for_timeout(3000)  # until the page has been typeset and its scripts compiled
    return visitor


def measure_frame_rate(browser, address, name, link, **size):
    visitor = opened(browser, address, link, **size)
    report(f"{name}: frames a second", visitor.player.evaluate(FRAME_RATE), at_least=55)
    visitor.page.close()


def measure_typing(browser, address):
    typed = {"kind": "typed", "subject_to": ["x + y <= 2", "x^2 <= y"]}
    visitor = opened(browser, address, link_to(load({"lab": "game", "problem": typed})))
    times = [
        timed(visitor, lambda k=k: visitor.type("Minimize", f"(x - 2)^2 + {k}(y - 1)^2 + sin(x)"))
        for k in range(2, 2 + MOVES)
    ]
    report("typed problem, 300 rounds: Enter to picture", np.median(times), "s", at_most=0.5)
    visitor.page.close()


def measure_race(browser, address):
    visitor = opened(browser, address, link_to(load("four-families")))
    report("four-way race: frames a second", visitor.player.evaluate(FRAME_RATE), at_least=55)
    times = [
        timed(visitor, lambda k=k: visitor.type("Minimize", f"(x - 1.5)^2/{k} + 2(y + 0.5)^2"))
        for k in range(3, 3 + MOVES)
    ]
    report("four-way race: Enter to picture", np.median(times), "s", at_most=1)
    visitor.page.close()


def measure_export(browser):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "game.html")
        page.write_text(pltool.run("lens").to_html(), encoding="utf-8")
        report("the game's export: size", page.stat().st_size / 1e6, "MB", at_most=6)
        visitor = Visitor(browser, "", moving=True, offline=True).open(page.as_uri())
        rate = visitor.player.evaluate(FRAME_RATE)
        report("the game's export: frames a second", rate, at_least=55)
        visitor.page.close()


def measure_against_plotly():
    """With no wait for the display, whose 60 frames a second would cap the ratio."""
    with chromium("--disable-frame-rate-limit", "--disable-gpu-vsync") as browser:
        baseline = plotly_frame_rate(browser)
        with serving() as address:
            rate = opened(browser, address, "/game").player.evaluate(FRAME_RATE)
    report("uncapped, the game as Plotly frames: frames a second", baseline)
    report("uncapped, /game: frames a second", rate)
    report("the player against Plotly frames", rate / baseline, "×", at_least=10)


def main():
    with chromium() as browser:
        began = time.perf_counter()
        with serving() as address:
            first = Visitor(browser, address).open("/")
            report("command to first picture", time.perf_counter() - began, "s", at_most=5)
            first.page.close()
            for lab in LABS:
                measure_frame_rate(browser, address, f"/{lab}", f"/{lab}")
            measure_frame_rate(
                browser, address, "/game at 1920×1080", "/game", width=1920, height=1080
            )
            long_run = link_to(load("lens", ["rounds=100000"]))
            measure_frame_rate(browser, address, "/game, 100,000 rounds", long_run)
            measure_typing(browser, address)
            measure_race(browser, address)
        measure_export(browser)
    measure_against_plotly()
