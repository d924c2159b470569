"""A four-way race of descent methods, beside the game's default: its cost, and how it plays."""

import numpy as np

from benchmarks import cpu_seconds, report
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.presets import presets_of
from pltool._labs import outcome_of
from pltool._labs.common.function import _kept_properties_of
from pltool._render.wire import encode

ON_THE_SIMPLEX = ["steps=100", "rivals.2.kind=backtracking"]
TURNS = 15


def seconds(name, settings=(), afresh=False):
    """From an experiment to its scene's bytes."""

    def work():
        if afresh:
            _kept_properties_of.cache_clear()
        experiment = load(name, settings)
        with np.errstate(all="ignore"):
            encode(outcome_of(experiment).scene(experiment))

    return cpu_seconds(work, repeats=1)


def against_the_game(*arguments, **options):
    """Timed in turns, so that other work on the machine slows both alike."""
    game = presets_of("game")[0].name
    return np.median([seconds(*arguments, **options) / seconds(game) for _ in range(TURNS)])


def main():
    valley = against_the_game("four-way-race")
    report("four methods, 100 steps, against the game", valley, "×", at_most=1)
    first = against_the_game("four-way-race", afresh=True)
    report("the same while the constants are estimated", first, "×")
    simplex = against_the_game("three-ways-to-stay-inside", ON_THE_SIMPLEX)
    report("four on the simplex, typed", simplex, "×", at_most=1)

    from benchmarks.app import measure_frame_rate  # it needs Playwright, and the rest does not
    from tests.browser.driver import chromium, serving

    with chromium() as browser, serving() as address:
        measure_frame_rate(browser, address, "four methods", link_to(load("four-way-race")))
