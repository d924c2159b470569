"""Ten times the rounds, runs or rows: how much more time and memory it takes."""

import tracemalloc
import warnings
from functools import partial

import numpy as np

import pltool
from benchmarks import cpu_seconds, report
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._render.wire import encode


def shown(preset, key, size):
    """All that a page does: the run, its verdicts, its picture and its notes."""
    experiment = load(preset, [f"{key}={size}"])

    def show():
        outcome = outcome_of(experiment)
        with np.errstate(all="ignore"):
            return encode(outcome.scene(experiment)), outcome.notes()

    return show


def fitted(rows):
    random = np.random.default_rng(0)
    group = random.integers(2, size=rows)
    table = random.normal(size=(rows, 10)) + 0.3 * group[:, None]
    label = table.sum(axis=1) + random.logistic(size=rows) > 1
    return partial(pltool.FairClassifier().fit, table, label, sensitive_features=group)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    warnings.simplefilter("ignore", UserWarning)  # what a fit says of its table is beside the point
    for name, size, sized in (
        ("game rounds", 3000, partial(shown, "lens", "rounds")),
        ("tracking rounds", 500, partial(shown, "orbit", "rounds")),
        ("race rounds", 1000, partial(shown, "four-families", "rounds")),
        ("regret rounds", 3000, partial(shown, "adversary", "rounds")),
        ("SGD runs", 200, partial(shown, "noise-floor", "runs")),
        ("fairness rows", 50_000, fitted),
    ):
        small, large = sized(size), sized(10 * size)
        label = f"{name}, {size:,} to {10 * size:,}"
        report(f"{label}: time", cpu_seconds(large, 3) / cpu_seconds(small, 3), "×", at_most=12)
        report(f"{label}: memory", peak_bytes(large) / peak_bytes(small), "×", at_most=12)
