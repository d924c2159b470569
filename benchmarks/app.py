"""The real app in Chromium: frame rate, slider to picture, and bytes sent, for every lab."""

import statistics
import time

from benchmarks import report
from benchmarks._plotly_frames import plotly_frame_rate
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.driver import Visitor, chromium, serving

MOVES = 7

# A frame counts only if the playhead moved in it, so a player that skips work gains nothing.
_FRAME_RATE = """async (root) => {
    const {clock} = root.querySelector("[data-panel]").panel.host;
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

# From the moment the user lets go or presses Enter, to the frame after the new run is drawn.
_ARM_STOPWATCH = """(root) => {
    window.stopwatch = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("no new picture")), 20000);
        let began;
        const start = (event) => (began = event.timeStamp);
        for (const name of ["pointerup", "keydown"]) addEventListener(name, start, true);
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => resolve((performance.now() - began) / 1000));
        });
        observer.observe(root, {attributeFilter: ["data-run"]});
    });
}"""


def timed(visitor, action):
    visitor.settle()
    visitor.page.wait_for_timeout(300)
    visitor.player.evaluate(_ARM_STOPWATCH)
    action()
    return visitor.page.evaluate("window.stopwatch")


def slider_with_room(visitor):
    """β's if there is one, or else the first that can move far enough to the left."""
    sidebar = visitor.page.get_by_test_id("stSidebar")
    sliders = sidebar.get_by_role("slider", name="β").all() or sidebar.get_by_role("slider").all()
    return next(slider for slider in sliders if float(slider.input_value()) >= MOVES)


def slider_latency(visitor):
    """The median over drags of one notch each, to values that no cache has seen."""
    slider, mouse = slider_with_room(visitor), visitor.page.mouse

    def drag():
        slider.scroll_into_view_if_needed()
        box = slider.locator("xpath=../..").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        mouse.move(x, y)
        mouse.down()
        before, pixels = slider.input_value(), 0
        while slider.input_value() == before and pixels < 120:
            pixels += 3
            mouse.move(x - pixels, y)
        mouse.up()

    return statistics.median(timed(visitor, drag) for _ in range(MOVES))


def opened(browser, address, link, **size):
    visitor = Visitor(browser, address, **size)
    visitor.received = []
    visitor.page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda x: visitor.received.append(x))
    )
    visitor.open(link).settle()
    visitor.page.wait_for_timeout(1000)
    return visitor


def measure_lab(browser, address, lab):
    visitor = opened(browser, address, f"/{lab}")
    rate = visitor.player.evaluate(_FRAME_RATE)
    report(f"/{lab}: frames a second", rate, at_least=55)
    visitor.received.clear()
    latency = slider_latency(visitor)
    report(f"/{lab}: slider to picture", latency, "s", at_most=1 if lab == "race" else 0.4)
    report(f"/{lab}: sent a run", sum(map(len, visitor.received)) / MOVES / 1e3, "KB", at_most=300)
    visitor.page.close()
    return rate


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
    report(
        "typed problem, 300 rounds: Enter to picture", statistics.median(times), "s", at_most=0.5
    )
    visitor.page.close()


def measure_race(browser, address):
    visitor = opened(browser, address, link_to(load("four-families")))
    report("four-way race: frames a second", visitor.player.evaluate(_FRAME_RATE), at_least=55)
    times = [
        timed(visitor, lambda k=k: visitor.type("Minimize", f"(x - 1.5)^2/{k} + 2(y + 0.5)^2"))
        for k in range(3, 3 + MOVES)
    ]
    report("four-way race: Enter to picture", statistics.median(times), "s", at_most=1)
    visitor.page.close()


def main():
    with chromium() as browser:
        began = time.perf_counter()
        with serving() as address:
            first = Visitor(browser, address).open("/")
            report("command to first picture", time.perf_counter() - began, "s", at_most=5)
            first.page.close()
            rates = {lab: measure_lab(browser, address, lab) for lab in LABS}
            measure_frame_rate(
                browser, address, "/game at 1920×1080", "/game", width=1920, height=1080
            )
            long_run = link_to(load("lens", ["rounds=100000"]))
            measure_frame_rate(browser, address, "/game, 100,000 rounds", long_run)
            measure_typing(browser, address)
            measure_race(browser, address)
        baseline = plotly_frame_rate(browser)
    report("the game as Plotly frames: frames a second", baseline)
    report("the player against Plotly frames", rates["game"] / baseline, "×", at_least=10)
