"""Every registered function and domain, and short ways to run a lab on them."""

from typing import get_args

import numpy as np

import pltool
from pltool._engine.domains import AnyDomain, Ball
from pltool._engine.objectives import AnyObjective
from pltool._engine.objectives.leaky import Leaky
from pltool._experiment.schema import dump

OBJECTIVES = [*(cls() for cls in get_args(AnyObjective)), Leaky(target=1.0), Leaky(target=-1.0)]
DOMAINS = [*(cls() for cls in get_args(AnyDomain)), Ball(center=(2.0, 1.5), radius=1.0)]
WHOLE_SPACE = {"kind": "whole_space"}


def name(component):
    return component.kind


def typed(formula):
    return {"kind": "typed", "formula": formula}


def run(lab, **keys):
    return pltool.run({"lab": lab, **{key: dump(value) for key, value in keys.items()}})


def reason(result, name):
    return next(check["reason"] for check in result.summary["checks"] if check["name"] == name)


def scattered(domain, count, dimension=2, seed=0):
    """Points of the domain at many scales, with plenty on its boundary."""
    draws = np.random.default_rng(seed).normal(size=(count, dimension))
    return domain.project(draws * np.geomspace(0.05, 6, count)[:, None])
