from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize

from pltool._engine.core.errors import PltoolError
from pltool._engine.domains import Ball, Box, WholeSpace
from pltool._engine.objectives import Placement, Quadratic
from pltool._engine.objectives.finite_sums import LeastSquares, Logistic
from pltool._engine.objectives.rank_deficient import RankDeficient
from pltool._engine.objectives.rosenbrock import Rosenbrock
from pltool._engine.objectives.shoulder import Shoulder
from pltool._engine.objectives.star import Star
from pltool._engine.objectives.two_valleys import TwoValleys
from pltool._engine.objectives.typed import TypedObjective
from pltool._experiment.schema import dump
from tests.catalogue import DOMAINS, OBJECTIVES, name, run, scattered
from tests.support import verdicts

VARIANTS = [
    *OBJECTIVES,
    Quadratic(mu=0.01, beta=30, angle=35),
    Shoulder(mu=0.01, beta=30),
    Star(mu=0.1, beta=30, arms=3),
    TwoValleys(weight=0.2),
    TwoValleys(weight=1.0),
]


def dimensions_of(objective):
    for dimension in (1, 2, 4):
        try:
            objective.check_dimension(dimension)
        except PltoolError:
            continue
        yield dimension


def least_ratio(objective, domain, points, beta, minimum):
    """min D/(2·gap), written out afresh."""
    slopes, gaps = objective.gradient(points), objective.value(points) - minimum
    moves = domain.project(points - slopes / beta) - points
    halved = -beta * ((slopes * moves).sum(axis=1) + beta * (moves**2).sum(axis=1) / 2)
    return (halved[gaps > 1e-6] / gaps[gaps > 1e-6]).min()


@pytest.mark.parametrize("objective", VARIANTS, ids=name)
def test_gradients_agree_with_finite_differences(objective):
    for dimension in dimensions_of(objective):
        points = 2 * np.random.default_rng(0).normal(size=(5, 20, dimension))
        differences = [
            (objective.value(points + nudge) - objective.value(points - nudge)) / 2e-6
            for nudge in 1e-6 * np.eye(dimension)
        ]
        slopes = objective.gradient(points)
        assert slopes == pytest.approx(np.stack(differences, axis=-1), rel=1e-5, abs=1e-6)
        assert objective.gradient(points[0, 0]) == pytest.approx(slopes[0, 0])


@pytest.mark.parametrize("objective", VARIANTS, ids=name)
def test_a_known_minimizer_is_one(objective):
    for dimension in dimensions_of(objective):
        known = objective.known_minimizer(dimension)
        if known is None:
            assert not objective.least_at_origin
            continue
        assert objective.gradient(known) == pytest.approx(0, abs=1e-12)
        assert objective.value(scattered(WholeSpace(), 2000, dimension)).min() >= objective.value(
            known
        )
        assert objective.value(known) == 0 or not objective.least_at_origin


@pytest.mark.parametrize("objective", VARIANTS, ids=name)
def test_proved_constants_survive_dense_samples(objective):
    solids = [Box.centred(2.0, 4), Ball(center=(0.0,) * 4)] * (4 in dimensions_of(objective))
    for domain in [*DOMAINS, objective.default_domain(2), *solids]:
        dimension = domain.dimension or 2
        placement = Placement.fixed(domain, dimension)
        points = scattered(domain, 8000, dimension)
        nudges = scattered(WholeSpace(), 8000, dimension, seed=1)[::-1] / 20
        others = domain.project(points + nudges)
        moves, turns = others - points, objective.gradient(others) - objective.gradient(points)
        lengths = np.linalg.norm(moves, axis=1)
        if (beta := objective.proved_beta(placement)) is not None:
            assert np.all(np.linalg.norm(turns, axis=1) <= beta * lengths + 1e-10), domain
        if (convexity := objective.proved_convexity(placement)) is not None:
            assert np.all(np.vecdot(turns, moves) >= convexity * lengths**2 - 1e-10), domain
        if mu := objective.proved_mu(placement):
            minimum = objective.minimum(domain, dimension)[1].value
            assert minimum <= objective.value(points).min() + 1e-9
            ratio = least_ratio(objective, domain, points, beta or 1.0, minimum)
            assert ratio >= mu * (1 - 1e-6), domain


@pytest.mark.parametrize("objective", [Quadratic(), Shoulder(), Star()], ids=name)
def test_free_constants_are_exact(objective):
    points, domain = scattered(WholeSpace(), 40_000), WholeSpace()
    assert least_ratio(objective, domain, points, 1.0, 0.0) == pytest.approx(objective.mu, rel=1e-3)
    nudges = 1e-4 * np.random.default_rng(1).normal(size=points.shape)
    turns = objective.gradient(points + nudges) - objective.gradient(points)
    sharpest = (np.linalg.norm(turns, axis=1) / np.linalg.norm(nudges, axis=1)).max()
    assert sharpest == pytest.approx(objective.beta, rel=1e-2)


@pytest.mark.parametrize(("steepness", "mu", "beta"), [(1, 0.11145, 55.21), (100, 0.11758, 5327)])
def test_rosenbrocks_estimates(steepness, mu, beta):
    objective = Rosenbrock(steepness=steepness)
    constants = objective.constants(Placement.fixed(objective.default_domain(2), 2))
    assert (constants.mu.value, constants.beta.value) == pytest.approx((mu, beta), rel=2e-3)
    assert constants.mu.origin == constants.beta.origin == "estimated"


def test_a_box_collapses_the_pl_constant_of_least_squares():
    objective = RankDeficient(slope=0.1, target=1.05)
    free, boxed = (
        objective.constants(Placement.fixed(domain, 2)).mu
        for domain in (WholeSpace(), Box.centred(1.0, 2))
    )
    assert (free.value, free.origin) == (pytest.approx(1.01), "proved")
    assert (boxed.value, boxed.origin) == (pytest.approx(0.01, rel=1e-3), "estimated")


@pytest.mark.parametrize(
    ("formula", "domain", "cause"),
    [
        ("abs(x - 0.123) + y^2", Box(), "kink"),
        ("abs(x)^1.5 + y^2", Box(), "kink"),
        ("sign(x - 0.123) + y^2", Box(), "jump"),
        ("x^4 + y^2", WholeSpace(), "grows without limit"),
        ("log(x) + y^2", Box(), "undefined"),
        ("max(x, 0)^2 + y^2", Box(), None),
        ("softplus(50x) + 1e6 y^2 + 1e9", Box(), None),
        ("x + y", WholeSpace(), None),
    ],
)
def test_the_want_of_a_finite_beta_is_noticed(formula, domain, cause):
    with np.errstate(all="ignore"):
        faults = TypedObjective(formula=formula).constants(Placement.fixed(domain, 2)).faults
    assert [cause in fault for fault in faults] == [True] * bool(cause)


@pytest.mark.parametrize("formula", ["sqrt(1 + x^2 + y^2)", "x^4 + y^4", "(x^2 - 1)^2 + y^2"])
def test_a_ratio_with_no_floor_gives_no_mu(formula):
    with np.errstate(all="ignore"):
        constants = TypedObjective(formula=formula).constants(Placement.fixed(WholeSpace(), 2))
    assert constants.mu.value == 0


@pytest.mark.parametrize("data", [LeastSquares(), Logistic()], ids=name)
def test_a_finite_sum_is_the_mean_of_its_rows(data):
    point = np.array([0.3, -1.2])
    scores, rows = data.matrix @ point, data.row_gradients(point, np.arange(data.rows))
    squared = isinstance(data, LeastSquares)
    losses = (scores - data.labels) ** 2 / 2 if squared else np.logaddexp(0, -data.labels * scores)
    assert data.value(point) == pytest.approx(losses.mean())
    assert data.gradient(point) == pytest.approx(rows.mean(axis=0))
    assert data.row_variance(point) == pytest.approx(rows.var(axis=0).sum())


@pytest.mark.parametrize("rows", [8, 40, 200])
def test_the_logistic_data_has_a_finite_minimizer(rows):
    data = replace(Logistic(), rows=rows)
    expected = minimize(data.value, np.zeros(2), jac=data.gradient, tol=1e-10).x
    assert np.abs(expected).max() < 10
    assert data.minimum(WholeSpace(), 2)[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("objective", OBJECTIVES, ids=name)
def test_every_function_plays_in_the_game_and_drifts(objective):
    game = run("game", problem={"kind": "catalogue", "objective": dump(objective)}, rounds=5)
    tracking = run("tracking", objective=objective, rounds=4, epsilon=0.01)
    assert game.summary["status"] == tracking.summary["status"] == "completed"
    constants = tracking.summary["constants"]
    if getattr(objective, "target", 0) != 0 or constants["mu"]["value"] == 0:
        assert verdicts(tracking)["accuracy"] != "holds"
    else:
        assert set(verdicts(tracking).values()) == {"holds"}


@pytest.mark.parametrize("domain", DOMAINS, ids=name)
def test_every_domain_serves_the_game_and_is_tracked_on_if_bounded(domain):
    problem = {"kind": "typed", "minimize": "(x - 4)^2 + (y + 1)^2"}
    last = run("game", problem=problem, domain=domain, rounds=30).summary["solutions"]["last"]
    assert last["points"][0] == pytest.approx(domain.project(np.array([4.0, -1.0])), abs=1e-5)
    if domain.bounds(2) is None:
        with pytest.raises(PltoolError, match=r"^domain: this needs a bounded"):
            run("tracking", domain=domain)
    else:
        assert set(verdicts(run("tracking", domain=domain, rounds=10)).values()) == {"holds"}
