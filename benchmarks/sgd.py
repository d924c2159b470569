"""500 SGD runs of 1,000 steps, with their draws, means and verdicts, beside one run."""

import pltool
from benchmarks import cpu_seconds, report


def seconds(runs):
    experiment = {"lab": "sgd", "schedule": "inverse_sqrt", "runs": runs, "steps": 1000}
    return cpu_seconds(lambda: pltool.run(experiment))


def main():
    many, one = seconds(500), seconds(1)
    report("500 runs of 1,000 steps", many, "s", at_most=0.3)
    report("the same against one run, where a loop takes 500", many / one, "×")
