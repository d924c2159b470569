"""How soon the picture follows a slider or a handle, in this app and in that of release 0.1."""

import numpy as np

from benchmarks import report
from benchmarks._hand import drag_rate, slider_waits
from benchmarks._released import ROOT, released_tree
from benchmarks.app import opened
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.driver import chromium, serving

TWICE_AS_FAST = "game", "tracking", "race", "regret"
NEW_LABS = ("duality",)
# The projection lab's opening preset has no slider.
LINKS = {lab: f"/{lab}" for lab in LABS} | {"projection": link_to(load("fixed-point"))}
_DISC = 'problem.shapes=[{kind = "disc", center = [0.2, 0.0], radius = 1.1}]'
DRAGS = {
    "the game's start": ("/game", "start", 8),
    "a disc in the game": (link_to(load("lens", [_DISC])), "problem.shapes.0.center", 8),
    "descent's start": ("/descent", "start", 20),
    "the projected point": ("/projection", "point", 20),
    "a multiplier in duality": ("/duality", "multipliers", 20, 150, 0),
}


def waits_of(browser, address, link):
    """To the first picture, and to the whole run."""
    visitor = opened(browser, address, link)
    waits = np.median(slider_waits(visitor), axis=0)
    visitor.page.close()
    return waits


def measure_sliders(browser, old, new):
    for lab, link in LINKS.items():
        picture, whole = waits_of(browser, new, link)
        report(f"/{lab}: slider to picture", picture, "s")
        report("  to the whole run", whole, "s")
        if lab not in NEW_LABS:
            before, _ = waits_of(browser, old, link)
            least = 2 if lab in TWICE_AS_FAST else 1
            report("  times as fast as the release", before / picture, "×", at_least=least)


def measure_drags(browser, address):
    for name, (link, path, least, *way) in DRAGS.items():
        visitor = opened(browser, address, link)
        report(f"dragging {name}: runs a second", drag_rate(visitor, path, *way), at_least=least)
        visitor.page.close()


def main():
    with released_tree() as tree, chromium() as browser, serving(cwd=ROOT) as new:
        with serving(cwd=tree) as old:
            measure_sliders(browser, old, new)
        measure_drags(browser, new)
