"""Verdicts must be able to go every way."""

import numpy as np
import pytest

from pltool._engine.core.constants import Constant, Constants, Given
from pltool._engine.theory.check import Claim
from pltool._engine.theory.guarantee import MixtureGuarantee, drift_cap, step_for_drift

CLAIM = Claim("name", "words", "latex")
PROVED = Constants(Constant(1, "proved"), Constant(4, "proved"))


@pytest.mark.parametrize(
    ("observed", "bound", "constants", "verdict", "words"),
    [
        ([1, 2], 2, PROVED, "holds", "round 2"),
        ([1, 2.001], 2, PROVED, "violated", "round 2: 2.001 against 2"),
        ([1, 3], 2, Given(mu=2).over(PROVED), "violated", "PL assumption fails"),
        ([1, 1], 2, Given(beta=2).over(PROVED), "not applicable", "smoothness assumption fails"),
        ([1, 1], 2, Given(mu=0.5).over(PROVED), "holds", "rests on the given μ"),
        ([1, 1], np.inf, PROVED, "inconclusive", "not finite"),
    ],
)
def test_verdicts(observed, bound, constants, verdict, words):
    check = CLAIM.compare(np.array(observed, dtype=float), bound, assuming=constants)
    assert check.verdict == verdict
    assert words in check.reason


def test_the_violation_bound_needs_the_weighted_mixture_and_can_be_tight():
    weights = np.array([[0.01, 0.99], [0.99, 0.01]])
    values = np.array([[0.0, 1.0], [0.0, 0.0]])
    promise = MixtureGuarantee(weights, values)
    assert promise.violation[-1] == pytest.approx(promise.violation_bound[-1])
    assert values[:, 1].mean() > promise.violation_bound[-1]


def test_a_drift_cap_and_its_step_are_inverse():
    assert drift_cap(step_for_drift(3.0, 20.0, 15.0), 20.0, 15.0) == pytest.approx(3.0)
