"""Any experiment that the schema allows ends in a sound result or a clear refusal.

For a longer run: PLTOOL_DRAWS=10000 pytest -m thorough tests/any_experiment/test_draws.py
"""

import os
import traceback
from collections import Counter

import pytest

from pltool._labs import LABS
from tests.any_experiment.draws import draw
from tests.any_experiment.promises import examine

QUICK, THOROUGH = 30, int(os.environ.get("PLTOOL_DRAWS", 70))
"""Draws for each lab."""
SEEDS = [
    pytest.param(range(QUICK), id="quick"),
    pytest.param(range(QUICK, QUICK + THOROUGH), id="more", marks=pytest.mark.thorough),
]


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("lab", LABS)
def test_any_experiment_ends_in_a_result_or_a_refusal(lab, seeds):
    endings, verdicts, faults = Counter(), Counter(), []
    for seed in seeds:
        try:
            # A tiny μ may ask for a minute's work, within the limits.
            endings[examine(draw(lab, seed), seconds=2, verdicts=verdicts)] += 1
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1].name
            faults.append(f"draw({lab!r}, {seed}), in {place}: {error!r:.300}")
    assert not faults, "\n".join(faults)
    # Refusing everything, or judging nothing, would keep every promise.
    assert endings["completed"] >= len(seeds) / 3, endings
    assert verdicts["holds"] >= len(seeds) / 4, verdicts
