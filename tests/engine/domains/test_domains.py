import numpy as np
import pytest
from scipy.optimize import isotonic_regression, linprog, minimize

from pltool._engine.core.errors import PltoolError
from pltool._engine.domains import Ball, Box, HalfSpace, L1Ball, MonotoneCone, Polygon, Simplex
from pltool._engine.domains.polygon import Corner
from tests.catalogue import DOMAINS, name, run, scattered

SLIVER = Polygon(corners=tuple(Corner(at=at) for at in [(0, 0), (5, 0.2), (1, 0.1), (4.9, 0.6)]))
CASES = [
    *((domain, 2) for domain in [*DOMAINS, SLIVER]),
    (Box(lower=(-1, 0, 2, -3), upper=(1, 0.5, 4, 0)), 4),
    (Ball(center=(1, 0, -1, 2), radius=1.5), 4),
    (HalfSpace(normal=(3, -1, 0, 2), offset=-2), 4),
    (L1Ball(center=(1, 0, -1, 2), radius=1.5), 4),
    (Simplex(), 6),
    (MonotoneCone(), 6),
]
cases = pytest.mark.parametrize(
    ("domain", "dimension"), CASES, ids=[f"{name(domain)}-{d}" for domain, d in CASES]
)


@cases
def test_projection_agrees_with_a_general_solver(domain, dimension):
    points = 3 * np.random.default_rng(1).normal(size=(15, dimension))
    for point, projection in zip(points, domain.project(points), strict=True):
        solved = minimize(
            lambda w, x=point: ((w - x) @ (w - x) / 2, w - x),
            np.zeros(dimension),
            jac=True,
            method="SLSQP",
            constraints=[
                {"type": "ineq", "fun": lambda w: -domain.inequalities(w)},
                {"type": "eq", "fun": domain.equalities},
            ],
            options={"ftol": 1e-14, "maxiter": 300},
        )
        assert projection == pytest.approx(solved.x, abs=2e-6)
        assert domain.project(point) == pytest.approx(projection, abs=1e-14)


@cases
def test_projection_is_idempotent_and_makes_an_obtuse_angle(domain, dimension):
    points = 5 * np.random.default_rng(2).normal(size=(20, 10, dimension))
    images, witnesses = domain.project(points), scattered(domain, 200, dimension)
    assert domain.contains(images)
    assert np.vecdot((points - images)[..., None, :], witnesses - images[..., None, :]).max() < 1e-9


@cases
def test_bounds_support_and_reach_hold_the_whole_set(domain, dimension):
    bounds, points = domain.bounds(dimension), scattered(domain, 3000, dimension)
    if bounds is None:
        assert np.abs(domain.project(1e3 * points)).max() > 100
        return
    directions = np.random.default_rng(3).normal(size=(30, dimension))
    assert np.all((bounds[0] - 1e-12 <= points) & (points <= bounds[1] + 1e-12))
    reached = np.vecdot(domain.project(1e7 * directions), directions)
    assert domain.support(directions) == pytest.approx(reached, abs=1e-4)
    for point in directions[:5]:
        assert np.linalg.norm(points - point, axis=1).max() <= domain.farthest(point) + 1e-12


def test_the_monotone_cone_is_isotonic_regression():
    point = np.random.default_rng(4).normal(size=20) + np.arange(20) / 8
    assert MonotoneCone().project(point) == pytest.approx(isotonic_regression(point).x)


def test_a_polygon_is_the_hull_of_its_corners():
    corners = np.array([corner.at for corner in SLIVER.corners])
    for point in np.random.default_rng(5).uniform((0, -0.1), (5, 0.7), (40, 2)):
        blend = linprog(np.zeros(4), A_eq=np.vstack([corners.T, np.ones(4)]), b_eq=[*point, 1])
        assert SLIVER.contains(point) == blend.success


@pytest.mark.parametrize(
    ("domain", "field"),
    [
        ({"kind": "polygon", "corners": [{"at": [k, k]} for k in range(3)]}, "domain.corners"),
        ({"kind": "polygon", "corners": []}, "domain.corners"),
        ({"kind": "polygon", "corners": [{"at": [1, 2, 3]}]}, "domain.corners.0.at"),
        ({"kind": "half_space", "normal": [0, 0]}, "domain.normal"),
        ({"kind": "circle"}, "domain.kind"),
    ],
)
def test_a_set_that_is_no_domain_is_refused(domain, field):
    with pytest.raises(PltoolError, match=f"^{field}:"):
        run("descent", domain=domain)
