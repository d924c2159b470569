"""Ten times the rounds, runs, rows or κ: how much more time and memory it takes."""

import tracemalloc
import warnings
from functools import partial
from itertools import pairwise

import numpy as np

import pltool
from benchmarks import cpu_seconds, report
from pltool._engine.tracking.drifts.pacing import DriftSetup
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._render.wire import encode


def shown(preset, key, size, settings=()):
    """All that a page does: the run, its verdicts, its picture and its notes."""
    experiment = load(preset, [*settings, f"{key}={size}"])

    def show():
        DriftSetup.paced.cache_clear()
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


def tracking_by_kappa():
    """The calls are those of all three runs that the page shows: the tracker and its baselines."""
    seconds, calls = {}, {}
    for kappa in (100, 1000, 10_000):
        settings = ["objective.beta=100", f"objective.mu={100 / kappa}"]
        seconds[kappa] = cpu_seconds(shown("slow-axis", "rounds", 200, settings), 3)
        counts = outcome_of(load("slow-axis", [*settings, "rounds=200"])).counts
        calls[kappa] = sum(counts[name].sum() for name in ("observed", "needed", "cold start"))
        report(f"tracking at κ = {kappa:,}, with {calls[kappa]:,} calls", seconds[kappa], "s")
    for low, high in pairwise(seconds):
        growth = seconds[high] / seconds[low] / (calls[high] / calls[low])
        report(f"tracking κ, {low:,} to {high:,}: time for each call", growth, "×", at_most=1)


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
    tracking_by_kappa()
