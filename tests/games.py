"""Short ways to write a typed game."""

import numpy as np

import pltool
from pltool._engine.game.loop import run_game
from pltool._experiment import load

HS22 = "(x - 2)^2 + (y - 1)^2", ["x + y <= 2", "x^2 <= y"]
MIXTURE_ONLY = "x/2 + y^2/2", ["(1 + x)^2/4 >= 0.4", "(1 - x)^2/4 >= 0.4"]


def player(kind, **settings):
    return {"kind": kind, **settings}


def typed(minimize, subject_to=(), box=None, *, theta=None, dual=None, proxies=(), **keys):
    """`box` is a half-width. A player is a kind or a table."""
    problem = player("typed", minimize=minimize, subject_to=subject_to, proxies=proxies)
    experiment = {"lab": "game", "problem": problem, **keys}
    for name, table in (("theta_player", theta), ("lambda_player", dual)):
        experiment[name] = player(table) if isinstance(table, str) else table
    if box:
        upper = np.full(len(keys.get("start", "xy")), float(box))
        experiment["domain"] = player("box", lower=-upper, upper=upper)
    return experiment


def played(experiment):
    game = load(experiment).game
    with np.errstate(all="ignore"):
        return run_game(*game)


def summary(*problem, **keys):
    return pltool.run(typed(*problem, **keys)).summary


def check(found, name):
    return next(each for each in found["checks"] if each["name"] == name)
