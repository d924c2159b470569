"""The real app in Chromium: frame rate, slider to picture, and bytes sent, for every lab."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import pltool
from benchmarks import report
from benchmarks._plotly_frames import plotly_frame_rate
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.driver import Visitor, chromium, serving

MOVES = 6

# A frame counts only if the playhead moved in it, so a player that skips work gains nothing.
_FRAME_RATE = """async (root) => {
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

# Notes when the page last asked for a run, and when its largest message since then arrived.
_WIRETAP = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
        if (!window.wire) this.addEventListener("message", ({data, timeStamp}) => {
            const size = data.byteLength ?? data.size;
            if (size > wire.size) Object.assign(wire, {size, arrived: timeStamp});
        });
        window.wire = {sent: performance.now(), size: 0};
        send.call(this, data);
    };
}"""

# Seconds from the user's letting go or pressing Enter: to the request, from there to the run's
# arrival, and from there to the frame after it is drawn.
_ARM_STOPWATCH = """(root) => {
    window.stopwatch = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("no new picture")), 20000);
        let began;
        const start = (event) => (began = event.timeStamp);
        for (const name of ["pointerup", "keydown"]) addEventListener(name, start, true);
        const observer = new MutationObserver(() => {
            observer.disconnect();
            const {sent, arrived} = wire;
            requestAnimationFrame(() => resolve(
                [sent - began, arrived - sent, performance.now() - arrived].map((ms) => ms / 1000)
            ));
        });
        observer.observe(root, {attributeFilter: ["data-run"]});
    });
}"""

_COUNT_RUNS = """(root) => {
    window.runs = 0;
    new MutationObserver(() => runs++).observe(root, {attributeFilter: ["data-run"]});
}"""


def report_wait(name, waits, at_most):
    report(name, np.median(np.sum(waits, axis=1)), "s", at_most=at_most)
    stages = "before the request leaves", "in the server", "in the browser"
    for stage, seconds in zip(stages, np.median(waits, axis=0), strict=True):
        report(f"  {stage}", seconds, "s")


def timed(visitor, action):
    visitor.settle()
    visitor.page.wait_for_timeout(300)
    visitor.player.evaluate(_ARM_STOPWATCH)
    action()
    return visitor.page.evaluate("window.stopwatch")


def main_slider(visitor):
    """β's if there is one, or else the first."""
    sidebar = visitor.page.get_by_test_id("stSidebar")
    sliders = sidebar.get_by_role("slider", name="β").all() or sidebar.get_by_role("slider").all()
    return sliders[0]


def slider_waits(visitor):
    """Of drags to the notches round the default, none of which a cache has seen."""
    slider, mouse = main_slider(visitor), visitor.page.mouse
    home, last = int(slider.input_value()), int(slider.get_attribute("max"))
    others = sorted(set(range(last + 1)) - {home}, key=lambda notch: abs(notch - home))

    def drag(notch):
        slider.scroll_into_view_if_needed()
        box = slider.locator("xpath=../..").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        while (short := notch - int(slider.input_value())) != 0:
            x += np.sign(short)  # notches can be two pixels apart
            mouse.move(x, y)
        mouse.up()

    return [timed(visitor, partial(drag, notch)) for notch in others[:MOVES]]


def opened(browser, address, link, **size):
    visitor = Visitor(browser, address, moving=True, **size)
    visitor.page.add_init_script(_WIRETAP)
    visitor.received = []
    visitor.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda x: visitor.received.append(x))
    )
    visitor.open(link, patience_ms=120_000).settle()
    visitor.page.wait_for_timeout(3000)  # until the page has been typeset and its scripts compiled
    return visitor


def measure_lab(browser, address, lab):
    # The projection lab's default has no slider.
    link = link_to(load("fixed-point")) if lab == "projection" else f"/{lab}"
    visitor = opened(browser, address, link)
    rate = visitor.player.evaluate(_FRAME_RATE)
    report(f"/{lab}: frames a second", rate, at_least=55)
    visitor.received.clear()
    report_wait(f"/{lab}: slider to picture", slider_waits(visitor), at_most=0.4)
    sent = sum(map(len, visitor.received)) / MOVES / 1e3
    report(f"/{lab}: sent a run", sent, "KB", at_most=300 if lab in ("game", "tracking") else None)
    visitor.page.close()


def measure_frame_rate(browser, address, name, link, **size):
    visitor = opened(browser, address, link, **size)
    report(f"{name}: frames a second", visitor.player.evaluate(_FRAME_RATE), at_least=55)
    visitor.page.close()


def measure_typing(browser, address):
    typed = {"kind": "typed", "subject_to": ["x + y <= 2", "x^2 <= y"]}
    visitor = opened(browser, address, link_to(load({"lab": "game", "problem": typed})))
    times = [
        timed(visitor, lambda k=k: visitor.type("Minimize", f"(x - 2)^2 + {k}(y - 1)^2 + sin(x)"))
        for k in range(2, 2 + MOVES)
    ]
    report_wait("typed problem, 300 rounds: Enter to picture", times, at_most=0.5)
    visitor.page.close()


def measure_race(browser, address):
    visitor = opened(browser, address, link_to(load("four-families")))
    report("four-way race: frames a second", visitor.player.evaluate(_FRAME_RATE), at_least=55)
    times = [
        timed(visitor, lambda k=k: visitor.type("Minimize", f"(x - 1.5)^2/{k} + 2(y + 0.5)^2"))
        for k in range(3, 3 + MOVES)
    ]
    report_wait("four-way race: Enter to picture", times, at_most=1)
    visitor.page.close()


def measure_dragging(browser, address, seconds=3):
    visitor = opened(browser, address, "/projection")
    x, y = visitor.pixel("set", *load("obtuse-angle").point)
    visitor.page.mouse.move(x, y)
    visitor.page.mouse.down()
    visitor.player.evaluate(_COUNT_RUNS)
    began = time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        visitor.page.mouse.move(x - 60 * elapsed, y + 20 * elapsed)
        time.sleep(1 / 30)
    runs = visitor.page.evaluate("window.runs")
    report("/projection: new pictures a second while dragging", runs / seconds)
    visitor.page.close()


def measure_export(browser):
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "game.html")
        page.write_text(pltool.run("lens").to_html(), encoding="utf-8")
        report("the game's export: size", page.stat().st_size / 1e6, "MB", at_most=6)
        visitor = Visitor(browser, "", moving=True, offline=True).open(page.as_uri())
        rate = visitor.player.evaluate(_FRAME_RATE)
        report("the game's export: frames a second", rate, at_least=55)
        visitor.page.close()


def measure_against_plotly():
    """With no wait for the display, whose 60 frames a second would cap the ratio."""
    with chromium("--disable-frame-rate-limit", "--disable-gpu-vsync") as browser:
        baseline = plotly_frame_rate(browser)
        with serving() as address:
            rate = opened(browser, address, "/game").player.evaluate(_FRAME_RATE)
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
                measure_lab(browser, address, lab)
            measure_frame_rate(
                browser, address, "/game at 1920×1080", "/game", width=1920, height=1080
            )
            long_run = link_to(load("lens", ["rounds=100000"]))
            measure_frame_rate(browser, address, "/game, 100,000 rounds", long_run)
            measure_typing(browser, address)
            measure_race(browser, address)
            measure_dragging(browser, address)
        measure_export(browser)
    measure_against_plotly()
