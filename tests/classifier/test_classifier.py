import pickle
import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pytest
import sklearn
from joblib import parallel_config
from scipy.optimize import linprog
from sklearn.base import BaseEstimator, ClassifierMixin, clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_validate
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pltool import FairClassifier, PltoolError
from pltool._data.samples import shipped_table

pytestmark = pytest.mark.filterwarnings("ignore:Tiny groups")

RULES = ["ratio=0.9", "four-fifths", "parity=0.02", "opportunity=0.95", "odds=0.03"]


@pytest.fixture(scope="module")
def table(people):
    frame = people()
    return frame.drop(columns="hired"), frame["hired"], frame["team"]


@pytest.fixture(scope="module")
def fitted(table):
    X, y, team = table
    return FairClassifier("parity=0.002").fit(X, y, sensitive_features=team)


@pytest.mark.parametrize("model", ["logistic", "network"])
@pytest.mark.parametrize("rule", RULES)
def test_every_rule_is_met_on_two_columns(rule, model, table, violation):
    X, y, _ = table
    groups = X[["team", "sex"]]
    classifier = FairClassifier(rule, model=model, groups_as_features=True)
    classifier.fit(X, y, sensitive_features=groups)
    chances, decided = classifier.predict_proba(X)[:, 1], classifier.predict(X) == "yes"
    assert -0.01 < violation(rule, chances, y == "yes", groups) <= 1e-6
    assert violation(rule, decided, y == "yes", groups) <= 1e-12
    assert np.abs(chances - (y == "yes")).mean() < 0.27


@pytest.mark.parametrize(
    ("rule", "most"), [("ratio=0.8", 0.16), ("parity=0.02", 0.164), ("opportunity=0.95", 0.151)]
)
def test_error_on_adult(rule, most, violation):
    train, test = shipped_table("adult-train").frame, shipped_table("adult-test").frame
    X, y = train.drop(columns="income"), train["income"] == ">50K"
    classifier = FairClassifier(rule, groups_as_features=True).fit(X, y, sensitive_features="sex")
    assert violation(rule, classifier.predict(X), y, train["sex"]) <= 1e-12
    assert 1 - classifier.score(test, test["income"] == ">50K") <= most


def test_six_unequal_groups_cost_what_the_best_thresholds_cost(people, violation):
    frame = people(12_000, (0.7, 0.2, 0.06, 0.025, 0.01, 0.005))
    X, y, team = frame.drop(columns="hired"), (frame["hired"] == "yes").to_numpy(), frame["team"]
    classifier = FairClassifier("parity=0.02", groups_as_features=True)
    chances = classifier.fit(X, y, sensitive_features=team).predict_proba(X)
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
    assert set(twins) == {decisions[closest]}


def test_the_single_model_draws_no_lots(table, violation):
    X, y, team = table
    classifier = FairClassifier(randomize=False).fit(X, y, sensitive_features=team)
    chances = classifier.predict_proba(X)[:, 1]
    assert set(chances) == {0, 1}
    assert violation("four-fifths", chances, y == "yes", team) <= 1e-9
    with pytest.warns(UserWarning, match="No single model met parity=0.003"):
        classifier.set_params(rule="parity=0.003").fit(X, y, sensitive_features=["team", "sex"])


@pytest.mark.parametrize(("no", "yes"), [(0, 1), (-1, 1), (2, 1), (False, True), ("z", "a")])
def test_any_two_labels_give_one_model(no, yes, table, fitted):
    X, y, team = table
    other = FairClassifier("parity=0.002", pos_label=yes)
    other.fit(X, [yes if each == "yes" else no for each in y], sensitive_features=team)
    np.testing.assert_array_equal(other.predict(X), np.where(fitted.predict(X) == "yes", yes, no))
    column = list(other.classes_).index(yes)
    np.testing.assert_array_equal(other.predict_proba(X)[:, column], fitted.predict_proba(X)[:, 1])


@pytest.mark.filterwarnings("ignore:.*only restates")
def test_it_works_in_a_pipeline_and_a_search(table, violation):
    X, y, team = table
    steps = (StandardScaler(), ["skill", "luck"]), (OneHotEncoder(), ["team", "town"])
    encoder = make_column_transformer(*steps, sparse_threshold=1)
    pipeline = clone(make_pipeline(encoder, FairClassifier("80%", rounds=60)))
    pipeline.fit(X, y, fairclassifier__sensitive_features=team)
    assert is_classifier(pipeline)
    assert violation("four-fifths", pipeline.predict_proba(X)[:, 1], y == "yes", team) <= 1e-6
    assert repr(pipeline[-1]) == "FairClassifier(rule='80%', rounds=60)"
    with sklearn.config_context(enable_metadata_routing=True):
        grid = {"fairclassifier__rule": ["parity=0.02", "parity=1"]}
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
        ({}, {"sensitive_features": ["a", "b"] * 9}, "^sensitive_features: it has 18 rows"),
        ({}, {"sensitive_features": "taem"}, "^sensitive_features: .*Did you mean team"),
        ({}, {"sensitive_features": None}, "^sensitive_features: give"),
        ({}, {"sample_weight": [1, -1] * 600}, "^sample_weight: "),
        ({}, {"sample_weight": [1, 2]}, "^sample_weight: it has 2 rows"),
        ({}, {"y": ["approved", "denied"] * 600}, "^pos_label: say which"),
        ({}, {"y": [1, 2] * 600}, "^pos_label: say which"),
        ({}, {"y": pd.Categorical(["low", "high"] * 600, ordered=True)}, "^pos_label: say which"),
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
    table = shipped_table("adult-train").frame
    X, y, groups = table.drop(columns="income"), table["income"] == ">50K", table[["race", "sex"]]
    classifier = FairClassifier("ratio=1", groups_as_features=True)
    with pytest.warns(UserWarning, match="No decisions were found that meet ratio=1"):
        chances = classifier.fit(X, y, sensitive_features=groups).predict_proba(X)[:, 1]
    assert violation("ratio=1", chances, y, groups) <= 1e-6
    assert np.abs(chances - y).mean() < 0.18 < y.mean()


@pytest.mark.parametrize(("no", "yes"), [("denied", "approved"), ("bad", "good"), (2, 1)])
def test_cross_validated_chances_protect_the_named_class(no, yes, table):
    X, y, _ = table

    def chances(labels, **settings):
        classifier, params = FairClassifier(rounds=40, **settings), {"sensitive_features": "team"}
        folds = [(np.arange(600), np.arange(600, 1200)), (np.arange(600, 1200), np.arange(600))]
        return cross_val_predict(
            classifier, X, labels, cv=folds, params=params, method="predict_proba"
        )

    labels = np.where(y == "yes", yes, no)
    found = chances(labels, pos_label=yes)[:, sorted([no, yes]).index(yes)]
    np.testing.assert_array_equal(found, chances(y == "yes")[:, 1])
    with pytest.raises(PltoolError, match="say which"):
        chances(labels)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_folds_in_parallel_protect_the_class_that_was_named(backend, table):
    X, y, team = table

    def chances(labels, n_jobs=2, **settings):
        steps = make_pipeline(StandardScaler(), FairClassifier(rounds=20, **settings))
        params = {"fairclassifier__sensitive_features": team}
        # Only the first folds are handed out by the calling thread.
        options = {"cv": 4, "pre_dispatch": 1, "n_jobs": n_jobs, "method": "predict_proba"}
        with parallel_config(backend):
            return cross_val_predict(
                steps, X.select_dtypes("number"), labels, params=params, **options
            )

    labels, expected = np.where(y == "yes", 1, 2), chances(y == "yes", n_jobs=1)[:, 1]
    np.testing.assert_array_equal(chances(labels, pos_label=1)[:, 0], expected)
    np.testing.assert_array_equal(chances(2 - labels)[:, 1], expected)
    with pytest.raises(PltoolError, match="say which"):
        chances(labels)


def test_renamed_classes_whose_names_cannot_reach_the_worker_are_refused(table):
    X, y, _ = table

    class MadeInTheWorker(ClassifierMixin, BaseEstimator):
        def __init__(self, pos_label):
            self.pos_label = pos_label

        def fit(self, X, y):
            self.inner_ = FairClassifier(rounds=20, pos_label=self.pos_label)
            self.classes_ = self.inner_.fit(X, y, sensitive_features="team").classes_

        def predict_proba(self, X):
            return self.inner_.predict_proba(X)

        def predict(self, X):
            return self.inner_.predict(X)

    chances = partial(cross_val_predict, X=X, cv=2, n_jobs=2, method="predict_proba")
    with pytest.raises(PltoolError, match="renamed the classes"):
        chances(MadeInTheWorker(1), y=np.where(y == "yes", 1, 2))
    assert chances(MadeInTheWorker(True), y=y == "yes").shape == (len(X), 2)


WRAPPERS = {
    "voting": lambda fair, **jobs: VotingClassifier([(n, fair) for n in "abcde"], **jobs),
    "stacking": lambda fair, **jobs: StackingClassifier([("a", fair)], fair, cv=2, **jobs),
    "bagging": lambda fair, **jobs: BaggingClassifier(fair, 2, bootstrap=False, **jobs),
    "one against the rest": OneVsRestClassifier,
    "one against one": OneVsOneClassifier,
    "nested": lambda fair, **jobs: OneVsRestClassifier(VotingClassifier([("a", fair)]), **jobs),
}


def fit_wrapped(wrap, table, labels, n_jobs=None, **settings):
    """The wrapper's first member, and the rows that it decides on."""
    X = table[0].select_dtypes("number").to_numpy()
    with sklearn.config_context(enable_metadata_routing=True):
        wrapper = wrap(FairClassifier(rounds=20, **settings), n_jobs=n_jobs)
        wrapper.fit(X, labels, sensitive_features=table[2].to_numpy())
    features = getattr(wrapper, "estimators_features_", [slice(None)])[0]
    return wrapper.estimators_[0], X[:, features]


@pytest.mark.filterwarnings("ignore:No decisions were found")  # By the stack's last classifier.
@pytest.mark.parametrize(
    ("name", "n_jobs"),
    [*((name, None) for name in WRAPPERS), ("voting", 2), ("stacking", 2), ("bagging", 2)],
)
def test_a_wrapper_that_renames_the_classes_protects_the_named_one(name, n_jobs, table):
    labels = np.where(table[1] == "yes", "approved", "denied")
    member, X = fit_wrapped(WRAPPERS[name], table, labels, n_jobs, pos_label="approved")
    rates = pd.Series(member.predict(X) == 0).groupby(table[2].to_numpy()).mean()
    assert rates.min() >= 0.8 * rates.max() - 1e-12 > 0
    with pytest.raises(PltoolError, match="say which"):
        fit_wrapped(WRAPPERS[name], table, labels, n_jobs)


@pytest.mark.parametrize("name", ["one against the rest", "one against one", "nested"])
def test_a_wrapper_that_hides_the_names_is_refused(name, table):
    labels = np.where(table[1] == "yes", 1, 2)
    with pytest.raises(PltoolError, match="renamed the classes"):
        fit_wrapped(WRAPPERS[name], table, labels, n_jobs=2, pos_label=1)
    with pytest.raises(PltoolError, match="renamed the classes"):
        fit_wrapped(WRAPPERS[name], table, np.arange(len(labels)) % 3, pos_label=1)


def test_calibration_keeps_the_named_class(table):
    X, y, team = table
    fair = FairClassifier(rounds=20, pos_label="approved")
    calibrated = CalibratedClassifierCV(fair, method="temperature", cv=[(X.index, X.index)])
    calibrated.fit(X, np.where(y == "yes", "approved", "denied"), sensitive_features=team)
    (member,) = calibrated.calibrated_classifiers_
    rates = pd.Series(member.estimator.predict(X) == 0).groupby(team).mean()
    assert rates.min() >= 0.8 * rates.max() - 1e-12 > 0


def test_random_codes_for_the_classes_are_refused(table):
    coded = partial(OutputCodeClassifier, code_size=4, random_state=0)
    with pytest.raises(PltoolError, match="random codes"):
        fit_wrapped(coded, table, table[1] == "yes", pos_label=True)


@pytest.mark.parametrize("crossed", [False, True])
def test_decisions_do_not_depend_on_dummies_or_parts_of_the_groups(crossed, table):
    X, y, team = table
    groups, parts = (team + X["sex"], ["team", "sex"]) if crossed else (team, ["team"])
    X = X if crossed else pd.get_dummies(X, columns=parts)
    restating = [name for name in X if name.startswith(tuple(parts))]
    with pytest.warns(UserWarning, match="only restates") as caught:
        classifier = FairClassifier(rounds=20).fit(X, y, sensitive_features=groups)
    assert all(any(f"“{name}”" in str(each.message) for each in caught) for name in restating)
    moved = X.assign(**{name: np.roll(X[name], 1) for name in restating})
    np.testing.assert_array_equal(classifier.predict(moved), classifier.predict(X))


@pytest.mark.parametrize("name", ["y", "sensitive_features", "sample_weight"])
def test_an_index_that_would_pair_rows_otherwise_is_refused(name, table):
    X, y, team = table
    arguments = {"y": y, "sensitive_features": team, "sample_weight": X["luck"].abs()}
    arguments[name] = arguments[name].sample(frac=1, random_state=0)
    with pytest.raises(PltoolError, match=f"^{name}: its index is not that of X"):
        FairClassifier().fit(X, **arguments)


@pytest.mark.filterwarnings("ignore:.*only restates")
def test_groups_may_be_given_in_any_form_and_are_never_features(table, fitted):
    X, y, team = table
    moved = X.assign(team="A")
    for given in ("team", ["team"], list(team), X[["team"]], team.set_axis(team.index + 5000)):
        other = clone(fitted).fit(X, y, sensitive_features=given)
        np.testing.assert_array_equal(other.predict(moved), fitted.predict(X))
    other = clone(fitted).fit(X.to_numpy(), y, sensitive_features=team.to_numpy())
    np.testing.assert_array_equal(other.predict(moved.to_numpy()), fitted.predict(X))
    for given in ("luck:0", X["luck"] > 0):
        other = FairClassifier(rounds=20).fit(X, y, sensitive_features=given)
        np.testing.assert_array_equal(other.predict(X.assign(luck=9)), other.predict(X))


@pytest.mark.filterwarnings("ignore:.*gives the label away")
@pytest.mark.parametrize("spell", [int, str])
def test_a_category_of_codes_is_not_a_quantity(spell):
    random = np.random.default_rng(0)
    codes, office = random.integers(101, 105, 2500), random.integers(25, size=2500)
    X = pd.DataFrame({"code": pd.Categorical([*map(spell, codes)])})
    classifier = FairClassifier("parity=1", rounds=5)
    classifier.fit(X, codes % 2, sensitive_features=pd.Series(office, dtype="category"))
    assert classifier.score(X, codes % 2) == 1


@pytest.mark.filterwarnings("ignore:.*not seen in training")
def test_weights_move_the_model_and_the_rule_holds_under_them(table):
    X, y, team = table
    weights = np.where(y == "yes", 4, 1) * (X["town"] != "s")
    plain, weighted = (
        FairClassifier().fit(X, y, sensitive_features=team, sample_weight=each).predict(X) == "yes"
        for each in (None, weights)
    )
    assert weighted.mean() > plain.mean() + 0.1
    rates = (weights * weighted).groupby(team).sum() / weights.groupby(team).sum()
    assert rates.min() >= 0.8 * rates.max() - 1e-12


def test_requests_for_metadata_survive_cloning(table):
    X, y, team = table
    with sklearn.config_context(enable_metadata_routing=True):
        classifier = FairClassifier(rounds=40).set_fit_request(sensitive_features="teams")
        classifier.set_fit_request(sample_weight=True).set_score_request(sample_weight=False)
        params = {"teams": team, "sample_weight": X["luck"].abs()}
        found = cross_validate(clone(classifier), X, y, cv=2, params=params, error_score="raise")
    assert found["test_score"].min() > 0.6


def test_a_random_state_may_be_none_or_a_generator(table):
    X, y, team = table

    def decided(state):
        classifier = FairClassifier("parity=1", model="network", rounds=5, random_state=state)
        return classifier.fit(X, y, sensitive_features=team).predict(X).tolist()

    assert np.mean(decided(None) == y) > 0.7
    for generator in (np.random.RandomState, np.random.default_rng):
        assert decided(generator(1)) == decided(generator(1)) != decided(generator(2))


def test_predicting_before_fitting_raises_what_scikit_learn_does(table):
    with pytest.raises(NotFittedError) as raised:
        FairClassifier().predict(table[0])
    assert isinstance(raised.value, PltoolError)
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), NotFittedError)
