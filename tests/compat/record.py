"""Prints a line for runs.jsonl: `python -m tests.compat.record NAME EXPERIMENT [key=value]...`."""

import json
import sys
from pathlib import Path

from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._experiment.schema import dump
from tests.compat.results import ANYTHING, broken, is_number, results

_SENTENCES = {"message", "warnings", "reason"}
# A formula may be reworded too, and its values are those of one round among ties.
_OF_A_CHECK = {"bound", "values"}
# Searches and linear programs choose among ties, which the last digit decides.
_TIES = {"points", "weights", "best", "witness", "worst_point", "kkt_residual", "curve", "slsqp"}
_OF_THE_WAY = {"calls", "mixture", "swap_regret", "theta_regret"}
_NUDGES = (1e-15, -1e-14, 1e-13, -1e-12)


def nudged(value, share):
    """The experiment as another machine's rounding might leave it."""
    if isinstance(value, dict):
        return {
            name: [each * (1 + share) for each in item] if name == "start" else nudged(item, share)
            for name, item in value.items()
        }
    return value


def steady(value, others, tolerance):
    """What all the runs agree on, with a wide margin."""
    if isinstance(value, dict) and all(isinstance(other, dict) for other in others):
        return {
            name: ANYTHING
            if name in _SENTENCES | _TIES or (name in _OF_A_CHECK and "verdict" in value)
            else steady(item, [other[name] for other in others], tolerance)
            for name, item in value.items()
            if all(name in other for other in others)
        }
    if isinstance(value, list) and all(len(other or ()) == len(value) for other in others):
        return [steady(item, rest, tolerance) for item, *rest in zip(value, *others, strict=True)]
    if any(any(broken(value, other, tolerance / 100)) for other in others):
        return ANYTHING
    return float(f"{value:.9g}") if is_number(value) and not isinstance(value, int) else value


def line(name, source, settings):
    experiment = load(source, settings)
    whole = Path(source).suffix == ".toml"
    tolerance = 0.03 if experiment.lab == "fairness" else 1e-5
    others = [results(load(nudged(dump(experiment), share)), whole) for share in _NUDGES]
    expected = steady(results(experiment, whole), others, tolerance)
    if experiment.lab == "fairness" or "self_scaling" in link_to(experiment):
        # These tune themselves, so their answer is promised and their way to it is not.
        for row in ("first", "last"):
            expected[row] = dict.fromkeys(expected[row], ANYTHING)
        summary = expected["summary"]
        for table in (summary, summary["solutions"]):
            table |= dict.fromkeys(table.keys() & _OF_THE_WAY, ANYTHING)
    run = {"name": name, "link": link_to(experiment), "tolerance": tolerance, "expected": expected}
    return json.dumps(run, ensure_ascii=False)


if __name__ == "__main__":
    print(line(sys.argv[1], sys.argv[2], sys.argv[3:]))
