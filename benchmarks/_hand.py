"""A hand on a slider or a handle, and a stopwatch for the picture that follows it."""

import time
from functools import partial

import numpy as np

MOVES = 6
DRAG_SECONDS = 3

# Seconds from the last key or move of the pointer to the frame after a new picture is drawn, and
# to the frame after the whole run is.
_ARM_STOPWATCH = """(root) => {
    window.stopwatch = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error("no new picture")), 20000);
        let began, first;
        const start = (event) => (began = event.timeStamp);
        for (const name of ["pointermove", "keydown"]) addEventListener(name, start, true);
        const observer = new MutationObserver(() => {
            const whole = !root.hasAttribute("data-preview");
            if (whole) observer.disconnect();
            requestAnimationFrame(() => {
                const seconds = (performance.now() - began) / 1000;
                first ??= seconds;
                if (whole) resolve([first, seconds]);
            });
        });
        observer.observe(root, {attributeFilter: ["data-run", "data-preview"]});
    });
}"""

_COUNT_RUNS = """(root) => {
    window.runs = 0;
    window.counter?.disconnect();
    window.counter = new MutationObserver(() => runs++);
    counter.observe(root, {attributeFilter: ["data-run"]});
}"""

_HANDLE = """(root, path) => {
    for (const {panel} of root.querySelectorAll("[data-panel]")) {
        const found = panel?.view.marks.find((mark) => mark.target?.path.startsWith(path));
        if (found) return [panel.key, ...found.at.data];
    }
}"""


def timed(visitor, action):
    visitor.settle()
    visitor.page.wait_for_timeout(300)
    visitor.player.evaluate(_ARM_STOPWATCH)
    action()
    return visitor.page.evaluate("window.stopwatch")


def main_slider(visitor):
    """β's if there is one, or else the first."""
    sliders = visitor.sidebar.get_by_role("slider")
    named = visitor.sidebar.get_by_role("slider", name="β")
    return (named if named.count() else sliders).first


def slider_waits(visitor):
    """Of single notches round the default, each to a value that no cache has seen."""
    slider, waits = main_slider(visitor), []
    home, last = int(slider.input_value()), int(slider.get_attribute("max"))
    above = min(max(MOVES // 2, MOVES - home), last - home)
    for key, count in (("ArrowRight", above), ("ArrowLeft", min(above + home, MOVES))):
        waits.append([timed(visitor, partial(slider.press, key)) for _ in range(count)])
    return waits[0] + waits[1][above:]  # The way back is cached.


def runs_a_second(visitor, x, y, across, down):
    """While the pointer is held and moves steadily, by so many pixels in all."""
    mouse = visitor.page.mouse
    visitor.settle()
    mouse.move(x, y)
    mouse.down()
    visitor.player.evaluate(_COUNT_RUNS)
    began = time.perf_counter()
    while (share := (time.perf_counter() - began) / DRAG_SECONDS) < 1:
        mouse.move(x + across * share, y + down * np.sin(3 * share))
    runs = visitor.page.evaluate("window.runs")
    mouse.up()
    return runs / DRAG_SECONDS


def drag_rate(visitor, path, across=-150, down=60):
    """Of the handle that sets the key `path`."""
    x, y = visitor.pixel(*visitor.player.evaluate(_HANDLE, path))
    return runs_a_second(visitor, x, y, across, down)
