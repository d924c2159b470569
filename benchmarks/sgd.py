"""500 SGD runs of 1,000 steps, with their means and verdicts; and the largest experiments."""

import subprocess
import sys

import pltool
from benchmarks import cpu_seconds, report
from pltool._labs.sgd.experiment import MAX_NUMBERS

# Linux's ru_maxrss starts from the parent's size, so the status file is read where there is one.
_SHOWN = """
import pathlib, resource, sys
from pltool._experiment import load
from pltool._serving.showing import Request, prepare
runs, steps = map(int, sys.argv[1:])
prepare(Request(load({"lab": "sgd", "runs": runs, "steps": steps})), None, None, lambda share: None)
if sys.platform == "linux":
    status = pathlib.Path("/proc/self/status").read_text()
    print(1024 * int(status.partition("VmHWM:")[2].split()[0]))
else:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def seconds(runs):
    experiment = {"lab": "sgd", "schedule": "inverse_sqrt", "runs": runs, "steps": 1000}
    return cpu_seconds(lambda: pltool.run(experiment))


def peak_bytes(runs, steps):
    """Of a whole process that does all that a page asks for."""
    return int(subprocess.check_output([sys.executable, "-c", _SHOWN, str(runs), str(steps)]))


def main():
    many, one = seconds(500), seconds(1)
    report("500 runs of 1,000 steps", many, "s", at_most=0.3)
    report("the same against one run, where a loop takes 500", many / one, "×")
    for runs in (10_000, 60):
        steps = MAX_NUMBERS // (2 * runs) - 1  # the function has two variables
        name = f"peak memory at the limit, {runs:,} runs of {steps:,} steps"
        report(name, peak_bytes(runs, steps) / 1e6, "MB", at_most=250)
