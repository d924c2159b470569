"""Speed, as ratios and figures from one run. Run them all with `python -m benchmarks`."""

import gc
import statistics
import time
import timeit

from threadpoolctl import threadpool_limits


def cpu_seconds(work, repeats=5):
    """The median, on one thread."""
    with threadpool_limits(1):
        return statistics.median(
            timeit.repeat(work, "gc.enable()", time.process_time, repeats, 1, {"gc": gc})
        )


def report(name, value, unit="", at_most=None, at_least=None):
    """One line: a figure, and how it stands to its target."""
    verdict = ""
    if at_most is not None:
        verdict = f"target ≤ {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"target ≥ {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    print(f"  {name:<52}{value:>8.3g} {unit:<5}{verdict}", flush=True)
