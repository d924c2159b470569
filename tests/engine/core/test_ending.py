import numpy as np
import pytest

from pltool._engine.core.ending import Ending, decide_ending, is_overflow


@pytest.mark.parametrize(
    ("evidence", "ending", "status"),
    [
        ("", Ending.COMPLETED, "completed"),
        ("step_too_long", Ending.COMPLETED, "completed"),
        ("growing", Ending.COMPLETED, "completed"),
        ("step_too_long growing infeasible", Ending.OVERSHOT, "diverged"),
        ("step_too_long overflowed falls_for_ever", Ending.OVERSHOT, "diverged"),
        ("overflowed falls_for_ever", Ending.NO_MINIMUM, "diverged"),
        ("overflowed infeasible", Ending.OVERFLOWED, "diverged"),
        ("undefined step_too_long growing falls_for_ever", Ending.UNDEFINED, "undefined"),
        ("infeasible blocked", Ending.INFEASIBLE, "infeasible"),
        ("blocked", Ending.BLOCKED, "undefined"),
    ],
)
def test_the_evidence_decides_the_ending(evidence, ending, status):
    decided = decide_ending(**dict.fromkeys(evidence.split(), True))
    assert (decided, decided.status) == (ending, status)


@pytest.mark.parametrize(
    ("function", "point", "bounded", "overflow"),
    [
        (lambda x: np.exp(x**2), -41, False, True),
        (lambda x: -np.exp(x), 800, False, True),
        (lambda x: np.exp(x**2) - np.cosh(x**2), 41, False, True),
        (np.sin, np.inf, False, True),
        (lambda x: 1 / x**2, 0, False, False),
        (np.log, -5000, False, False),
        (lambda x: np.exp(x**2), -41, True, False),
        (lambda x: np.exp(x**10), 2, False, False),
    ],
)
def test_an_overflow_is_told_from_a_pole_or_a_hole(function, point, bounded, overflow):
    with np.errstate(all="ignore"):
        assert is_overflow(function, np.array([2.0]), np.array([point], float), bounded) == overflow
