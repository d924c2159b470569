import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.optimize import linprog
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pltool import FairClassifier, PltoolError
from pltool._data import adult

pytestmark = pytest.mark.filterwarnings("ignore:Tiny groups")

RULES = ["ratio=0.9", "four-fifths", "parity=0.02", "opportunity=0.95", "odds=0.03"]


@pytest.fixture(scope="module")
def table(people):
    frame = people()
    return frame.drop(columns="hired"), frame["hired"], frame["team"]


@pytest.fixture(scope="module")
def fitted(table):
    X, y, team = table
    return FairClassifier("parity=0").fit(X, y, sensitive_features=team)


@pytest.mark.parametrize("model", ["logistic", "network"])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_is_met_on_two_columns(rule, model, table, violation):
    X, y, _ = table
    groups = X[["team", "sex"]]
    classifier = FairClassifier(rule, model=model).fit(X, y, sensitive_features=groups)
    chances = classifier.predict_proba(X)[:, 1]
    assert -0.01 < violation(rule, chances, y == "yes", groups) <= 1e-6
    assert np.abs(chances - (y == "yes")).mean() < 0.27


@pytest.mark.parametrize(
    ("rule", "most"), [("ratio=0.8", 0.16), ("parity=0.02", 0.164), ("opportunity=0.95", 0.151)]
)
def test_error_on_adult(rule, most, violation):
    train, test = adult().table.frame, adult().test.frame
    X, y = train.drop(columns="income"), train["income"] == ">50K"
    classifier = FairClassifier(rule).fit(X, y, sensitive_features=train["sex"])
    assert violation(rule, classifier.predict_proba(X)[:, 1], y, train["sex"]) <= 1e-6
    assert np.abs(classifier.predict_proba(test)[:, 1] - (test["income"] == ">50K")).mean() <= most


def test_six_unequal_groups_cost_what_the_best_thresholds_cost(people, violation):
    frame = people(12_000, (0.7, 0.2, 0.06, 0.025, 0.01, 0.005))
    X, y, team = frame.drop(columns="hired"), (frame["hired"] == "yes").to_numpy(), frame["team"]
    chances = FairClassifier("parity=0.02").fit(X, y, sensitive_features=team).predict_proba(X)
    assert violation("parity=0.02", chances[:, 1], y, team) <= 1e-6

    # The oracle knows the true score, and accepts any share of each group's bins of it.
    bins = frame.groupby([team, (4 * (1.5 * X["skill"] + X["luck"])).round()]).ngroup()
    sizes, hires = np.bincount(bins), np.bincount(bins, y)
    shares = pd.crosstab(team, bins, normalize="index").to_numpy() - sizes / len(y)
    best = linprog(sizes - 2 * hires, np.r_[shares, -shares], [0.02] * 12, bounds=(0, 1))
    assert np.abs(chances[:, 1] - y).mean() <= (best.fun + y.sum()) / len(y) + 0.01


def test_the_network_learns_what_a_line_cannot():
    random = np.random.default_rng(0)
    X, groups = random.normal(size=(2000, 2)), random.integers(2, size=2000)
    y = X[:, 0] * X[:, 1] > 0
    network = FairClassifier(model="network").fit(X, y, sensitive_features=groups)
    assert network.score(X, y) > 0.9


def test_decisions_repeat_in_any_order_and_follow_the_chances(fitted, people):
    X = people(40_000, seed=1)
    decisions, chances = fitted.predict(X), fitted.predict_proba(X)[:, 1]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(fitted)).predict(X), decisions)
    distinct = np.flatnonzero(~X.drop(columns="hired").duplicated())[::-3]
    np.testing.assert_array_equal(fitted.predict(X.iloc[distinct, ::-1]), decisions[distinct])
    drawn = np.flatnonzero((chances > 0) & (chances < 1))
    assert len(drawn) > 300
    spread = 4 * np.sqrt(0.25 / len(drawn))
    assert np.mean(decisions[drawn] == "yes") == pytest.approx(chances[drawn].mean(), abs=spread)
    closest = np.abs(chances - 0.5).argmin()
    twins = fitted.predict(X.iloc[[closest] * 4000])
    assert np.mean(twins == "yes") == pytest.approx(chances[closest], abs=0.03)


def test_the_single_model_draws_no_lots(table, violation):
    X, y, team = table
    classifier = FairClassifier(randomize=False).fit(X, y, sensitive_features=team)
    chances = classifier.predict_proba(X)[:, 1]
    assert set(chances) == {0, 1}
    assert violation("ratio=0.8", chances, y == "yes", team) <= 1e-9
    with pytest.warns(UserWarning, match="No single model met parity=0"):
        classifier.set_params(rule="parity=0").fit(X, y, sensitive_features=team)


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-1, 1), (2, 1), (False, True), ("z", "a")])
def test_any_two_labels_give_one_model(no, yes, table, fitted):
    X, y, team = table
    other = FairClassifier("parity=0", pos_label=yes)
    other.fit(X, [yes if each == "yes" else no for each in y], sensitive_features=list(team))
    np.testing.assert_array_equal(other.predict(X), np.where(fitted.predict(X) == "yes", yes, no))
    column = list(other.classes_).index(yes)
    np.testing.assert_array_equal(other.predict_proba(X)[:, column], fitted.predict_proba(X)[:, 1])


def test_it_works_in_a_pipeline_and_a_search(table, violation):
    X, y, team = table
    steps = (StandardScaler(), ["skill", "luck"]), (OneHotEncoder(), ["team", "town"])
    encoder = make_column_transformer(*steps, sparse_threshold=1)
    pipeline = clone(make_pipeline(encoder, FairClassifier("four-fifths", rounds=60)))
    pipeline.fit(X, y, fairclassifier__sensitive_features=team)
    assert is_classifier(pipeline)
    assert violation("four-fifths", pipeline.predict_proba(X)[:, 1], y == "yes", team) <= 1e-6
    assert repr(pipeline[-1]) == "FairClassifier(rule='four-fifths', rounds=60)"
    with sklearn.config_context(enable_metadata_routing=True):
        grid = {"fairclassifier__rule": ["parity=0", "parity=1"]}
        search = GridSearchCV(pipeline, grid, cv=2).fit(X, y, sensitive_features=team)
    assert search.best_params_ == {"fairclassifier__rule": "parity=1"}


def test_a_group_with_no_positives_has_no_constraint(table, violation):
    X, y, team = table
    y = (y == "yes") & (team != "C")
    with pytest.warns(UserWarning, match="“C” is favourable.*undefined"):
        classifier = FairClassifier("opportunity=0.99").fit(X, y, sensitive_features=team)
    assert violation("opportunity=0.99", classifier.predict_proba(X)[:, 1], y, team) <= 1e-6


@pytest.mark.parametrize(
    ("settings", "changes", "message"),
    [
        ({"model": "forest"}, {}, "^model: "),
        ({"rounds": 0}, {}, "^rounds: "),
        ({"random_state": 0.5}, {}, "^random_state: "),
        ({"pos_label": "maybe"}, {}, "^pos_label: "),
        ({}, {"y": np.arange(1200) % 4}, "^y: it needs two classes"),
        ({}, {"y": [None, 0, 1] * 400}, "^y: it is blank in 400"),
        ({}, {"sensitive_features": ["a", "b"]}, "^sensitive_features: it has 2 rows"),
        ({}, {"sensitive_features": ["a"] * 1200}, "only the group"),
    ],
)
def test_bad_input_is_named(settings, changes, message, table):
    X, y, team = table
    with pytest.raises(PltoolError, match=message):
        FairClassifier(**settings).fit(X, **{"y": y, "sensitive_features": team} | changes)


def test_starting_up_imports_neither_pandas_nor_scikit_learn():
    code = "import sys, pltool._cli; print({'pandas', 'pyarrow', 'sklearn'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_exactly_equal_rates_for_seven_groups_are_not_trivial(violation):
    table = adult().table.frame
    X, y, groups = table.drop(columns="income"), table["income"] == ">50K", table[["race", "sex"]]
    chances = FairClassifier("ratio=1").fit(X, y, sensitive_features=groups).predict_proba(X)[:, 1]
    assert violation("ratio=1", chances, y, groups) <= 1e-6
    assert np.abs(chances - y).mean() < 0.18 < y.mean()
