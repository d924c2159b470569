import tomllib
from pathlib import Path

import pytest

from tests.any_experiment.promises import examine

LINES = Path(__file__).with_name("found.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", [line for line in LINES if line and not line.startswith("#")])
def test_a_fault_that_a_draw_found_stays_mended(line):
    lab, ending, keys = line.split(" ", 2)
    assert examine({"lab": lab, **tomllib.loads(f"keys = {{{keys}}}")["keys"]}) == ending
