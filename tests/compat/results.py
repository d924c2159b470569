"""A run's results as plain data, and how they are compared with what was promised."""

import json
from numbers import Real

import pltool
from pltool._labs import outcome_of

ANYTHING = "*"


def results(experiment, with_panels=False):
    outcome = outcome_of(experiment)
    result = pltool.Result(experiment, outcome)
    summary, trace = dict(result.summary), result.trace
    summary["checks"] = {check["name"]: check["verdict"] for check in summary["checks"]}
    ends = json.loads(trace.iloc[[0, -1]].to_json(orient="records", double_precision=15))
    found = {"summary": summary, "rows": len(trace), "first": ends[0], "last": ends[1]}
    if with_panels:
        found["panels"] = dict.fromkeys(outcome.scene(experiment).panels, True)
    return found


def is_number(value):
    return isinstance(value, Real) and not isinstance(value, bool)


def broken(promised, found, tolerance, path=""):
    """A sentence for each promise that is not kept. `found` may have more keys."""
    if isinstance(promised, dict) and isinstance(found, dict):
        for name, value in promised.items():
            if name in found:
                yield from broken(value, found[name], tolerance, f"{path}.{name}")
            else:
                yield f"{path}.{name} is missing"
    elif isinstance(promised, list) and isinstance(found, list) and len(promised) == len(found):
        yield from broken(dict(enumerate(promised)), dict(enumerate(found)), tolerance, path)
    elif is_number(promised) and is_number(found):
        if not abs(found - promised) <= tolerance * max(abs(promised), 1):
            yield f"{path} is {found}, not {promised}"
    elif promised not in (ANYTHING, found):
        yield f"{path} is {found!r}, not {promised!r}"
