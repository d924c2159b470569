"""This checkout beside release 0.1, which is unpacked apart. The two are timed in turns."""

import json
import os
import resource
import subprocess
import sys
import tempfile

import numpy as np

from benchmarks import report
from benchmarks._released import ROOT, released_tree

TURNS = 3
LABS = "game", "tracking", "race", "regret", "landscape", "projection", "descent", "sgd", "fairness"
CASES = {lab: (lab, []) for lab in LABS} | {
    "`slow-axis` at κ = 1,000": ("slow-axis", ["objective.mu=0.1", "objective.beta=100"])
}
"""A preset, or a lab for its opening one, with any settings."""
TARGETS = dict.fromkeys(LABS[:4], 2.5) | {[*CASES][-1]: 10, "`pltool run game`": 1.5}

# It runs in each tree, so it uses only what both have.
_TIMER = """
import functools, gc, json, sys, time
import numpy as np
from pltool._experiment import load
from pltool._experiment.presets import presets_of
from pltool._labs import outcome_of
from pltool._render.wire import encode

def forget_earlier_runs():
    for each in gc.get_objects():
        if type(each) is functools._lru_cache_wrapper and each.cache_info().maxsize:
            if each.__module__.startswith(("pltool._engine", "pltool._labs")):
                each.cache_clear()

def seconds(name, settings):
    name = next((preset.name for preset in presets_of(name)), name)
    forget_earlier_runs()
    began, experiment = time.process_time(), load(name, settings)
    with np.errstate(all="ignore"):
        outcome = outcome_of(experiment)
        outcome.report, encode(outcome.scene(experiment))
    return time.process_time() - began

def least(case):
    first = seconds(*case)
    return min([first, *(seconds(*case) for _ in range(5 if first < 3 else 0))])

print(json.dumps([least(case) for case in json.loads(sys.argv[1])]))
"""


def python(tree, *arguments):
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, *arguments]
    return subprocess.check_output(command, cwd=tree, env=environment)


def timings(tree):
    runs = json.loads(python(tree, "-c", _TIMER, json.dumps(list(CASES.values()))))
    with tempfile.TemporaryDirectory() as out:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        python(tree, "-m", "pltool", "run", "game", "--out", out)
        return [*runs, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before]


def main():
    with released_tree() as released:
        old, new = np.min([[timings(released), timings(ROOT)] for _ in range(TURNS)], axis=0)
    for name, before, now in zip([*CASES, "`pltool run game`"], old, new, strict=True):
        report(name, now, "s")
        report("  times as fast as the release", before / now, "×", at_least=TARGETS.get(name))
