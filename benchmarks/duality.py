"""Dragging λ on the duality page, against dragging a point on the projection page."""

import time

import numpy as np

from benchmarks import report
from benchmarks.app import opened
from pltool._experiment import load
from pltool._experiment.links import link_to
from tests.browser.driver import chromium, serving

MOVES = 12
TURNS = 3

_HANDLE = """({panel: {view}}) => [...view.marks.find((mark) => mark.type === "handle").at.data]"""
# Seconds from the pointer's next move to the frame after a new run is drawn.
_ARM_STOPWATCH = """(root) => {
    window.stopwatch = new Promise((resolve) => {
        let began;
        addEventListener("pointermove", (event) => (began = event.timeStamp), {once: true});
        const observer = new MutationObserver(() => {
            observer.disconnect();
            requestAnimationFrame(() => resolve((performance.now() - began) / 1000));
        });
        observer.observe(root, {attributeFilter: ["data-run"]});
    });
}"""


def drag_waits(browser, address, preset, panel, turn):
    """Of one long drag, through places that no cache has seen."""
    visitor = opened(browser, address, link_to(load(preset)))
    mouse = visitor.page.mouse
    x, y = visitor.pixel(panel, *visitor.panel(panel).evaluate(_HANDLE))
    mouse.move(x, y)
    mouse.down()
    waits = []
    for move in range(1, MOVES + 1):
        visitor.player.evaluate(_ARM_STOPWATCH)
        mouse.move(x + 6 * move + 2 * turn, y)
        waits.append(visitor.page.evaluate("window.stopwatch"))
        time.sleep(0.02)
    visitor.page.close()
    return waits


def main():
    drags = {"obtuse-angle": "set", "set-the-price": "dual", "two-prices": "dual"}
    waits = {preset: [] for preset in drags}
    with chromium() as browser, serving() as address:
        for turn in range(TURNS):  # in turns, so that other work on the machine slows all alike
            for preset, panel in drags.items():
                waits[preset] += drag_waits(browser, address, preset, panel, turn)
    point, *prices = (np.median(each) for each in waits.values())
    report("/projection: drag to picture", point, "s")
    for name, seconds in zip(("one multiplier", "two multipliers"), prices, strict=True):
        report(f"/duality, {name}: drag to picture", seconds, "s")
        report("  against /projection", seconds / point, "×", at_most=1.25)
