"""Every live preset gives its native results in the browser, whose integers have 32 bits."""

import json

import numpy as np
import pytest

from pltool._experiment import load
from pltool._experiment.presets import presets_of
from pltool._experiment.schema import dump
from pltool._labs import LABS
from tests.compat.record import line, steady
from tests.compat.results import broken, results
from tests.test_numpy_alone import needs_no_table

RESULTS = """
import json
from pltool._experiment import load
from pltool._result import Result, _plain
from pltool._serving.showing import Request, prepare

experiment = load({name!r})
shown = prepare(Request(experiment), None, None, lambda share: None)
summary, trace = Result(experiment, shown.outcome()).summary, _plain(shown.outcome().trace())
summary["checks"] = {{check["name"]: check["verdict"] for check in summary["checks"]}}
first, last = ({{name: column[row] for name, column in trace.items()}} for row in (0, -1))
rows, panels = len(next(iter(trace.values()))), dict.fromkeys(shown.contents.titles, True)
json.dumps(dict(summary=summary, rows=rows, first=first, last=last, panels=panels))
"""
PRESETS = [
    pytest.param(preset.name, marks=[pytest.mark.thorough] if index else [])
    for lab in LABS
    for index, preset in enumerate(filter(needs_no_table, presets_of(lab)))
]


def verdicts(value, path=""):
    """Every status and verdict, at any depth."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from verdicts(item, f"{path}.{key}")
    elif path.endswith((".status", ".verdict", ".result")) or path.startswith(".checks."):
        yield path, value


def with_other_last_digits(value, key=""):
    """Of every step. A line search soon forgets its start, so nudging that shows too little."""
    if isinstance(value, dict):
        return {name: with_other_last_digits(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_other_last_digits(item) for item in value]
    return value * (1 + 1e-15) if key == "step" else value


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_gives_its_native_results(in_browser, name):
    found = in_browser(RESULTS.format(name=name))
    with np.errstate(all="ignore"):  # as whenever a scene is made
        native = results(load(name), with_panels=True)
    assert dict(verdicts(found["summary"])) == dict(verdicts(native["summary"]))
    assert found["panels"] == native["panels"]
    if any(broken(steady(native, [], 1e-5), found, 1e-5)):
        # Some figures turn on rounding. Finding which takes more runs.
        promise = json.loads(line(name, name, []))
        with np.errstate(all="ignore"):
            nudged = results(load(with_other_last_digits(dump(load(name)))), with_panels=True)
        expected = steady(promise["expected"], [nudged], promise["tolerance"])
        assert list(broken(expected, found, promise["tolerance"])) == []
