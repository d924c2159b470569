"""A four-way race of descent methods, beside the game's default: its cost, and how it plays."""

import numpy as np

from benchmarks import cpu_seconds, report
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets_of
from pltool._labs import outcome_of
from pltool._render.wire import encode

ON_THE_SIMPLEX = ["steps=100", "rivals.2.kind=backtracking"]


def seconds(name, settings=()):
    """From an experiment to its scene's bytes."""

    def work():
        experiment = load(name, settings)
        with np.errstate(all="ignore"):
            encode(outcome_of(experiment).scene(experiment))

    work()
    return cpu_seconds(work, repeats=9)


def main():
    game = seconds(presets_of("game")[0].name)
    report("the game's default", game, "s")
    valley = seconds("four-way-race")
    simplex = seconds("three-ways-to-stay-inside", ON_THE_SIMPLEX)
    report("four methods, 100 steps, against the game", valley / game, "×", at_most=1)
    report("the same on the simplex, typed", simplex / game, "×", at_most=1)

    from benchmarks.app import measure_frame_rate  # it needs Playwright, and the rest does not
    from tests.browser.driver import chromium, serving

    with chromium() as browser, serving() as address:
        measure_frame_rate(browser, address, "four methods", link_to(load("four-way-race")))
