"""Any experiment that the schema allows ends in a result or a clear refusal.

For a long run: PLTOOL_DRAWS=100000 pytest tests/any_experiment/test_draws.py
"""

import os
import traceback
from collections import Counter

import pytest

from pltool._labs import LABS
from tests.any_experiment.draws import draw
from tests.any_experiment.promises import examine

DRAWS = int(os.environ.get("PLTOOL_DRAWS", 170))
# A costly lab is drawn less often.
WEIGHTS = dict.fromkeys(LABS, 10) | {"fairness": 2, "race": 2, "landscape": 5, "projection": 25}


@pytest.mark.parametrize("lab", LABS)
def test_any_experiment_ends_in_a_result_or_a_refusal(lab):
    endings, faults = Counter(), []
    for seed in range(DRAWS * WEIGHTS[lab] // sum(WEIGHTS.values())):
        try:
            # A tiny μ may ask for a minute's work, within the limits.
            endings[examine(draw(lab, seed), seconds=0.5)] += 1
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1].name
            faults.append(f"draw({lab!r}, {seed}), in {place}: {error!r:.300}")
    assert not faults, "\n".join(faults)
    assert endings["completed"] >= endings.total() / 4, endings
