"""Small helpers that many tests share."""

import time

import numpy as np
import pytest

import pltool
from pltool._experiment import load
from pltool._labs import outcome_of


def run(source, *settings):
    experiment = load(source, settings)
    return pltool.Result(experiment, outcome_of(experiment))


def one_in(stride, cases, first=0):
    """Cases of a costly test. Those between the strides are left to `pytest -m thorough`."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=[pytest.mark.thorough] if (index - first) % stride else [],
        )
        for index, case in enumerate(cases)
    ]


def verdicts(result):
    return {check["name"]: check["verdict"] for check in result.summary["checks"]}


def block(trace, name):
    """The columns name_0, name_1, … as one array."""
    return trace.filter(regex=rf"^{name}_\d+$").to_numpy()


def dense(domain, side=201):
    """Points all over a planar domain, made without the product's own sampling."""
    lower, upper = domain.bounds(2)
    x, y = np.meshgrid(*np.linspace(lower, upper, side).T)
    return domain.project(np.c_[x.ravel(), y.ravel()])


def soon(holds, patience=30):
    """Whether another process makes a condition true within so many seconds."""
    deadline = time.monotonic() + patience
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.005)
    return holds()
