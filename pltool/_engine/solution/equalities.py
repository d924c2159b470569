"""Which of g_1, …, g_m are the two halves of an equality, and which stand alone."""

import numpy as np

from pltool._engine.core.arrays import Integers
from pltool._engine.problems import Problem


def equality_rows(problem: Problem) -> Integers:
    """The i for which g_i = 0 is required. The next row is −g_i."""
    return np.flatnonzero([sign < 0 for each in problem.constraints for sign in each.signs])


def inequality_rows(problem: Problem) -> Integers:
    halves = equality_rows(problem)
    return np.setdiff1d(np.arange(1, problem.count), [halves, halves + 1])
