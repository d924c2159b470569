import numpy as np
import pytest
from scipy.optimize import minimize

import pltool
from pltool._engine.domains import Ball
from pltool._experiment import load
from pltool._experiment.schema import dump
from pltool._labs import outcome_of
from pltool._render.wire import encode
from tests.catalogue import DOMAINS, name, reason, run
from tests.support import verdicts

CIRCLE = {"kind": "circle", "radius": 1}


def test_the_unit_ball_divides_by_the_length():
    summary = run("projection", domain={"kind": "ball", "radius": 1}, point=[3, 4]).summary
    assert summary["projection"] == pytest.approx([0.6, 0.8])
    assert summary["distance"] == pytest.approx(4)


@pytest.mark.parametrize("domain", DOMAINS, ids=name)
def test_every_fact_holds_on_a_convex_set_and_is_drawn(domain):
    generator = np.random.default_rng(0)
    for index, scale in enumerate([0, 0.3, 1, 3, 3, 3, 10, 1e3, 1e6]):
        dimension = domain.dimension or (1, 2, 5)[index // 3]
        point, second = (scale * generator.normal(size=(2, dimension))).tolist()
        keys = {"point": point, "second_point": second, "stretch": (1, 7, 50)[index % 3]}
        picture = ("angle", "pair", "optimality")[index % 3]
        experiment = load({"lab": "projection", "domain": dump(domain), "picture": picture, **keys})
        outcome = outcome_of(experiment)
        assert [check.verdict for check in outcome.report.checks] == ["holds"] * 5, keys
        with np.errstate(all="ignore"):
            assert len(encode(outcome.scene(experiment))) < 50_000


def test_a_wrong_projection_would_be_caught(monkeypatch):
    def by_squared_length(self, points):
        return points / np.maximum(np.vecdot(points, points), 1)[..., None]

    monkeypatch.setattr(Ball, "project", by_squared_length)
    monkeypatch.setattr(Ball, "outline", lambda self, lower, upper: np.eye(2))
    found = verdicts(run("projection", domain={"kind": "ball", "radius": 1}, point=[2, 0]))
    assert found["obtuse angle"] == found["uniqueness"] == "violated"


def test_the_minimizer_of_the_bowl_agrees_with_a_general_solver():
    outcome = outcome_of(load("fixed-point"))
    inside = {"type": "ineq", "fun": lambda w: 4 - w @ w}
    expected = minimize(outcome.geometry.value, [0, 0], constraints=inside, tol=1e-13).x
    assert outcome.details()["minimizer"] == pytest.approx(expected, abs=1e-5)
    assert np.linalg.norm(expected - outcome.details()["projection"]) > 0.3


def test_on_the_circle_each_fact_fails_somewhere_and_none_is_promised():
    centre = run("projection", domain=CIRCLE, point=[0, 0])
    assert verdicts(centre)["uniqueness"] == verdicts(centre)["obtuse angle"] == "violated"
    assert "convexity assumption fails" in reason(centre, "uniqueness")
    assert centre.summary["distance"] == 1
    near = verdicts(run("projection", domain=CIRCLE, point=[0.1, 0], second_point=[-0.1, 0]))
    assert (near["non-expansiveness"], near["uniqueness"]) == ("violated", "not applicable")
    outside = run("projection", domain=CIRCLE, point=[3, 0], second_point=[0, 3])
    assert set(verdicts(outside).values()) == {"not applicable"}


@pytest.mark.parametrize(
    ("keys", "field"),
    [({"point": [1, 2, 3]}, "point"), ({"picture": "pair", "second_point": [1]}, "second_point")],
)
def test_a_point_of_the_wrong_dimension_is_refused(keys, field):
    with pytest.raises(pltool.PltoolError, match=f"^{field}: give 2 coordinates"):
        run("projection", **keys)


@pytest.mark.parametrize(("kind", "y"), [("box", -30), ("l1_ball", 5), ("polygon", -30)])
def test_the_shaded_wedge_is_all_that_projects_onto_the_corner(kind, y):
    experiment = load({"lab": "projection", "domain": {"kind": kind}, "point": [-40, y]})
    marks = outcome_of(experiment).scene(experiment).panels["set"][0].marks
    (wedge,) = (m.points for m in marks if getattr(m, "fill", 0) and m.color == "theta")
    corner, arc, project = wedge[0], wedge[1:], experiment.domain.project
    assert project(arc) == pytest.approx(np.tile(corner, (len(arc), 1)))
    beyond = 2 * arc[[0, -1]] - arc[[1, -2]]
    assert np.linalg.norm(project(beyond) - corner, axis=1).min() > 0.1


def test_a_point_of_the_set_is_at_no_distance():
    experiment = {"lab": "projection", "domain": {"kind": "simplex"}, "point": [0.2, 0.8]}
    summary = pltool.run(experiment).summary
    assert summary["distance"] == 0
    assert summary["message"].endswith("at a distance of 0.")


@pytest.mark.parametrize(
    ("domain", "point", "inside"),
    [
        ({"kind": "simplex"}, [5], False),  # The set is the one point 1.
        ({"kind": "ball", "radius": 1e-3}, [1e6, 0], False),
        ({"kind": "ball", "radius": 1}, [1 + 1e-9, 0], False),
        ({"kind": "simplex"}, [0.1, 0.2, 0.7], True),
    ],
)
def test_only_a_point_of_the_set_is_said_to_be_in_it(domain, point, inside):
    experiment = load({"lab": "projection", "domain": domain, "point": point})
    outcome = outcome_of(experiment)
    caption = outcome.scene(experiment).caption
    for sentence in (outcome.report.checks[1].reason, caption.templates[caption.choice.rows[0]]):
        assert sentence.startswith("x is in the set") == inside
