import json
from pathlib import Path

import numpy as np
import pytest

NOTEBOOK = Path(__file__).parent.parent / "docs" / "own-algorithms.ipynb"


def test_the_notebooks_cells_run_and_find_the_known_answers():
    names = {}
    for cell in json.loads(NOTEBOOK.read_text("utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    descent, game, race = (names[name] for name in ("descent", "game", "race"))
    assert descent.trace["gap"].iloc[-1] < 1e-3 * descent.trace["gap"].iloc[0]
    assert game.summary["multipliers"] == pytest.approx([0.5, 1], abs=0.02)
    assert race.summary["optimum"] == pytest.approx((np.linalg.norm(names["target"]) - 1) ** 2 / 2)
    assert all(player["arrival"] for player in race.summary["players"])
    assert all("<iframe" in result._repr_html_() for result in (descent, game, race))
