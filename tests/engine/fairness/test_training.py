import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression

from pltool import PltoolError
from pltool._data.preparation import prepare
from pltool._data.table import Table
from pltool._engine.core.progress import silent
from pltool._engine.fairness import design
from pltool._engine.fairness.counts import GroupCounts, interval
from pltool._engine.fairness.design import Design
from pltool._engine.fairness.losses import Losses, Preconditioner
from pltool._engine.fairness.rules import parse_rule
from pltool._engine.fairness.training import Trainer

RULES = ["ratio=0.9", "four-fifths", "parity=0.02", "opportunity=0.95", "odds=0.03"]


@pytest.fixture(scope="module")
def rows(people):
    choices = {"label": "hired", "groups": ["team", "sex"], "groups_as_features": True}
    return prepare(Table(people()), holdout=0, **choices).train


@pytest.fixture(scope="module")
def counter(rows):
    return GroupCounts(rows.favourable, rows.groups, [3, 2])


@pytest.mark.parametrize("rule", RULES)
def test_constraints_are_the_rule(rule, rows, counter, violation):
    constraints = parse_rule(rule).constraints(counter)
    for seed in range(5):
        random = np.random.default_rng(seed)
        decisions = random.random(len(counter)) < random.random(3)[rows.groups[:, 0]]
        expected = violation(rule, decisions, rows.favourable, rows.groups)
        assert constraints.values(counter.quick_tally(decisions)).max() == pytest.approx(expected)
        assert counter.error(counter.tally(decisions)) == np.mean(decisions != rows.favourable)


def test_a_row_of_no_group_counts_only_for_everyone():
    counter = GroupCounts(np.ones(4, bool), np.array([[0], [0], [-1], [-1]]), [2])
    rates = counter.rates(counter.tally(np.array([1, 0, 1, 1])), "selection", 0)
    np.testing.assert_array_equal(rates, [0.5, np.nan, 0.75])


@pytest.mark.parametrize(("successes", "count"), [(0, 7), (3, 10), (41, 100), (20, 20)])
def test_intervals_are_wilsons(successes, count):
    expected = binomtest(successes, count).proportion_ci(method="wilson")
    assert interval(np.array(successes / count), count) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("densities", [(1, 0.02, 0.5, 0, 0.05), (1, 1), (0.01, 0.03)])
def test_the_design_is_the_matrix(densities):
    random = np.random.default_rng(0)
    shape = 2500, len(densities)
    matrix = random.normal(size=shape) * (random.random(shape) < densities)
    matrix[:, ::2] -= 0.3  # as standardising leaves them
    design, padded = Design(matrix), np.c_[matrix, np.ones(2500)]
    weights, score_slopes = random.normal(size=(3, shape[1])), random.normal(size=(3, 2500))
    np.testing.assert_allclose(design.forward(weights), weights @ matrix.T, atol=1e-10)
    np.testing.assert_allclose(design.backward(score_slopes), score_slopes @ matrix, atol=1e-10)
    np.testing.assert_allclose(design.gram(), padded.T @ padded, atol=1e-10)


@pytest.mark.parametrize("hidden_units", [0, 3])
def test_gradients_are_those_of_the_proxies(hidden_units, rows, counter):
    design = Design(rows.features.astype(float))
    preconditioner = Preconditioner(design, hidden_units, ridge=10)
    losses = Losses(design, counter, preconditioner, parse_rule("odds=0.1").constraints(counter))
    point = np.random.default_rng(0).normal(size=len(preconditioner.start(0))) / 3
    differences = [
        (losses.proxy_values(point + nudge) - losses.proxy_values(point - nudge)) / 2e-7
        for nudge in 1e-7 * np.eye(len(point))
    ]
    np.testing.assert_allclose(losses.linearized(point)[1].T, differences, atol=1e-6)


def test_the_unconstrained_model_is_logistic_regression(rows, counter):
    fit = Trainer(rows.features, counter, parse_rule("ratio=0.8"), "logistic", 0).fit(1, silent)
    expected = LogisticRegression().fit(rows.features, rows.favourable).predict(rows.features)
    assert np.mean((fit.unconstrained.scores(rows.features) > 0) == expected) > 0.99


def test_the_frontier_rises_and_is_near_what_whole_runs_reach(rows, counter):
    def trained(level):
        trainer = Trainer(rows.features, counter, parse_rule(f"parity={level}"), "logistic", 0)
        fit = trainer.fit(120, silent)
        return trainer, counter.error(fit.shrunk.mixture.shares @ fit.shrunk.tallies)

    frontier = trained(0.1)[0].frontier(silent)
    assert frontier.levels[-1] < 0.02 < 0.1 < frontier.levels[0]
    assert (np.diff(frontier.errors) > 0).all()
    for index in (1, 3, 5):
        whole = trained(frontier.levels[index])[1]
        assert frontier.errors[index] == pytest.approx(whole, abs=0.01)


@pytest.mark.parametrize("text", ["ratio=0.8", " Ratio = 80% ", "ratio=0,8", "ratio=.80"])
def test_rules_are_read_as_typed(text):
    assert str(parse_rule(text)) == "ratio=0.8"


@pytest.mark.parametrize("text", ["", "ratio=", "ratio=80", "odds=-1", "odds=nan", "fair"])
def test_other_rules_are_refused(text):
    with pytest.raises(PltoolError, match=r"^rule: .*Write"):
        parse_rule(text)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("80% rule", "four-fifths"),
        ("four_fifths=0.9", "four-fifths=0.9"),
        ("demographic_parity", "parity=0.02"),
        ("equalized_odds=0.05", "odds=0.05"),
        ("Equal opportunity", "opportunity=0.95"),
    ],
)
def test_rules_go_by_their_usual_names(text, rule):
    assert str(parse_rule(text)) == rule


def test_weights_count_as_repeated_rows(rows):
    repeats = np.resize([1, 3, 0, 0], len(rows.favourable))
    copies = np.repeat(np.arange(len(repeats)), repeats)

    def seen(kept, weights):
        counter = GroupCounts(rows.favourable[kept], rows.groups[kept], [3, 2], weights)
        design = Design(rows.features[kept].astype(float))
        preconditioner = Preconditioner(design, 0, 1, weights)
        losses = Losses(design, counter, preconditioner, parse_rule("odds").constraints(counter))
        point = np.random.default_rng(0).normal(size=len(preconditioner.start(0)))
        return np.column_stack([losses.values(point), *losses.linearized(point)])

    np.testing.assert_allclose(seen(slice(None), 1.0 * repeats), seen(copies, None), atol=1e-9)


def test_too_many_constraints_are_refused():
    counter = GroupCounts(np.ones(15, bool), np.arange(15)[:, None], [15])
    with pytest.raises(PltoolError, match="210 constraints"):
        parse_rule("four-fifths").constraints(counter)


@pytest.mark.parametrize("width", [3, 450])
def test_the_preconditioner_whitens_the_features(width):
    features = np.random.default_rng(0).normal(size=(2000, width)).cumsum(axis=1)
    preconditioner = Preconditioner(Design(features), 0, ridge=0)
    models = [preconditioner.model(unit) for unit in np.eye(width + 1)]
    scores = np.array([model.scores(features) for model in models])
    np.testing.assert_allclose(scores @ scores.T / (4 * 2000), np.eye(width + 1), atol=0.01)


def test_each_rounds_tally_is_that_of_its_model(rows, counter):
    fit = Trainer(rows.features, counter, parse_rule("odds"), "logistic", 0).fit(15, silent)
    decided = [fit.model_at(point).scores(rows.features) > 0 for point in fit.history.points]
    np.testing.assert_array_equal(fit.tallies, [*map(counter.tally, decided)])


@pytest.mark.parametrize("has_scipy", [True, False])
def test_one_hot_columns_give_the_plain_products(has_scipy, monkeypatch):
    monkeypatch.setattr(design, "find_spec", lambda name: has_scipy)
    draws = np.random.default_rng(0)
    features = np.c_[draws.normal(size=200), np.eye(30)[draws.integers(30, size=200)]]
    weights, slopes = draws.normal(size=(2, 31)), draws.normal(size=(2, 200))
    laid_out, with_ones = design.Design(features), np.c_[features, np.ones(200)]
    assert np.allclose(laid_out.forward(weights), weights @ features.T)
    assert np.allclose(laid_out.backward(slopes), slopes @ features)
    assert np.allclose(laid_out.gram(), with_ones.T @ with_ones)
