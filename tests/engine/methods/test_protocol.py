from itertools import count

import numpy as np
import pytest

from pltool import PltoolError
from pltool._engine.core.constants import Given
from pltool._engine.core.progress import silent
from pltool._engine.descent.race import Race, run_race
from pltool._engine.domains import Box, WholeSpace
from pltool._engine.methods.projected_descent import Step
from pltool._engine.methods.protocol import Drawing, Guarantee, Method
from pltool._engine.objectives import Quadratic
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.theory.check import Claim
from pltool._labs.descent.outcome import DescentOutcome
from pltool._labs.descent.scene import descent_scene


class ToCorners(Method):
    """Frank–Wolfe on a box: a method with a need, a record, a bound and a drawing of its own."""

    title = "To corners"

    def steps(self, oracle, properties):
        point = properties.start
        for k in count():
            slope = oracle.gradient(point)
            corner = np.where(slope > 0, *properties.domain.bounds(2))
            landing = point + 2 * (corner - point) / (k + 2)
            yield Step(point, slope, landing, landing, {"corner": corner})
            point = landing

    def refusal(self, properties):
        return "" if properties.bounded else "it needs corners. Choose a box."

    def guarantees(self, run):
        bound = np.r_[np.vecdot(run.gradients, run.origins - run.extras["corner"]), np.nan]
        assumed, claim = run.properties.convex_constants, Claim("corner gap", "", "")
        return [Guarantee(claim, run.gaps, bound, assumed, 0.0, drawn=("gap", "its gap"))]

    def drawings(self, run):
        return [Drawing(np.stack([run.origins, run.extras["corner"]], axis=1), "corner")]


def compared(domain):
    properties = FunctionProperties(Quadratic(), domain, np.array([2.0, 1.0]), Given())
    with np.errstate(all="ignore"):
        return DescentOutcome(run_race(properties, ToCorners(), [], 20, None, silent), 20, [])


def test_a_new_method_is_judged_and_drawn_by_what_it_declares():
    outcome = compared(Box.centred(3.0, 2))
    assert [each.claim.name for each in outcome.run.guarantees] == ["corner gap"]
    assert {check.verdict for check in outcome.report.checks} == {"holds", "not applicable"}
    runs = [outcome.run, *outcome.rivals, outcome.run]
    panels = descent_scene(Race(runs, False, None), lambda: outcome.sweep, (1, 2)).panels
    assert "corner" in [getattr(mark, "label", "") for mark in panels["theta"][0].marks]
    bounds = [mark for mark in panels["gap"][0].marks if mark.dash == "dashed"]
    assert [mark.label for mark in bounds if mark.color == "theta"] == ["its gap"]
    assert len({mark.color for mark in bounds}) == 4


def test_a_method_is_refused_with_its_own_reason():
    with pytest.raises(PltoolError, match=r"^method: it needs corners"):
        compared(WholeSpace())
