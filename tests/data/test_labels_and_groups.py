import numpy as np
import pandas as pd
import pytest

from pltool._data.dataset import split
from pltool._data.groups import UNSEEN, offer_bins
from pltool._data.preparation import prepare
from pltool._data.table import read_table
from pltool._engine.core.errors import PltoolError


def saved(frame):
    return read_table(frame.to_csv(index=False).encode())


def prepared(frame, **choices):
    return prepare(saved(frame), **{"label": "hired", "groups": ["sex"], "holdout": 0, **choices})


@pytest.mark.parametrize(
    ("no", "yes", "positive"),
    [
        ("0", "1", None),
        ("-1", "+1", "1"),
        ("2", "1", 1),
        ("0.0", "1.0", "1"),
        ("No", "Yes", "yes "),
        ("FALSE", "TRUE", None),
        ("<=50K.", ">50K.", ">50K"),
        ("<=50", ">50", ">50"),
        ("-", "+", "+"),
        ("mild", "None", "none"),
    ],
)
def test_any_pair_of_labels_gives_the_same_rows_and_is_spelled_back(people, no, yes, positive):
    truth = (people.hired == "yes").to_numpy()
    data = prepared(people.assign(hired=np.where(truth, yes, no)), positive=positive)
    assert (data.train.favourable == truth).all()
    assert (data.train.features == prepared(people).train.features).all()
    assert list(data.schema.label.names) == [no, yes]


@pytest.mark.parametrize("spellings", [["no", "yes", "Yes ", "YES."], ["0", "1", "1.0", "1.00"]])
def test_spellings_of_one_label_are_one_label(people, spellings):
    data = prepared(people.assign(hired=[spellings[i] for i in (0, 1, 1, 2, 3)] * 24))
    assert data.train.favourable.sum() == 96
    assert data.schema.label.names == tuple(spellings[:2])


def test_four_classes_need_the_favourable_ones_named(people):
    graded = people.assign(hired=list("ABCD") * 30)
    with pytest.raises(PltoolError, match="which of “A”, “B”, “C”, “D” are favourable"):
        prepared(graded)
    for positive in (["A", "B"], "a, b"):
        data = prepared(graded, positive=positive)
        assert list(data.train.favourable) == [True, True, False, False] * 30
        assert data.schema.label.names == ("not A or B", "A or B")


def test_a_numeric_outcome_needs_a_threshold(people):
    with pytest.raises(PltoolError, match=r"threshold such as >=\d+"):
        prepared(people, label="age")
    for positive, truth in [(">=40", people.age >= 40), ("≤ 40", people.age <= 40)]:
        assert (prepared(people, label="age", positive=positive).train.favourable == truth).all()
    assert prepared(people, label="age", positive=">=40").schema.label.names == ("<40", ">=40")


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"label": "hird"}, "Did you mean hired"),
        ({"positive": "maybe"}, "no value “maybe”"),
        ({"positive": "yes,no"}, "every value"),
        ({"positive": ">=1"}, "threshold needs numbers"),
        ({"label": "age", "positive": ">500"}, "both sides"),
        ({"groups": []}, "at least one"),
        ({"groups": ["hired"]}, "not the label"),
        ({"groups": ["age:young"]}, "bins are numbers"),
        ({"groups": ["city:3"]}, "bins need numbers"),
        ({"groups": ["age:500"]}, "other bins"),
        ({"drop": ["town"]}, "drop: there is no column"),
        ({"drop": ["age", "salary", "city", "sex"]}, "No column is left"),
        ({"holdout": 1}, "holdout"),
    ],
)
def test_a_bad_choice_is_refused_with_its_cause(people, choices, cause):
    with pytest.raises(PltoolError, match=cause):
        prepared(people, **choices)


def test_blank_labels_and_groups_are_counted_and_left_out_of_both_tables(people):
    people.loc[[3, 4, 5], "hired"] = ["", "?", "NA"]
    people.loc[[5, 9], "sex"] = ["", "?"]
    data = prepared(people, test=saved(people))
    for rows in (data.train, data.held_out):
        assert set(range(120)) - set(rows.positions) == {3, 4, 5, 9}
    for where in ("table", "test table"):
        assert f"“hired” is blank in 3 rows of the {where}." in " ".join(data.warnings)
        assert f"“sex” is blank in 2 rows of the {where}." in " ".join(data.warnings)


@pytest.mark.parametrize("names", [["EU", "NA", "None"], ["NA", "1", "2"]])
def test_na_and_none_are_groups(people, names):
    data = prepared(people.assign(region=names * 40), groups=["region", "sex"])
    assert [grouping.names for grouping in data.groupings] == [tuple(names), ("female", "male")]
    assert list(data.train.groups[:, 0]) == [0, 1, 2] * 40
    assert (data.train.groups[:, 1] == (people.sex == "male")).all()


def test_rules_that_are_undefined_are_named(people):
    with pytest.raises(PltoolError, match=r"only the group “male”.*undefined"):
        prepared(people.assign(sex="male"))
    people.loc[people.city == "Köln", "hired"] = "no"
    (warning,) = prepared(people, groups=["city"]).warnings
    assert "“Köln” is favourable, so a rule on true-positive rates is undefined" in warning


def test_a_continuous_group_is_offered_bins_that_work(people):
    offer = offer_bins(people.age)
    with pytest.raises(PltoolError, match=offer):
        prepared(people, groups=["age"])
    assert np.bincount(prepared(people, groups=[offer]).train.groups[:, 0]).min() > 30
    data = prepared(people, groups=["age:50,30"])
    assert data.groupings[0].names == ("under 30", "30 to under 50", "50 and over")
    expected = pd.cut(people.age, [0, 30, 50, 99], right=False, labels=False)
    assert (data.train.groups[:, 0] == expected).all()


def test_a_column_that_is_grouped_twice_says_which_counts(people):
    data = prepared(people, groups=["age:30", "age:50"])
    assert data.groupings[0].cuts == (50,)
    assert "only “age:50” counts" in data.warnings[0]


def test_a_test_table_may_have_a_new_group_but_not_new_labels(people):
    data = prepared(people, test=saved(people.assign(sex=["other", "male"] * 60)))
    assert list(data.held_out.groups[:, 0]) == [UNSEEN, 1] * 60
    assert "group not seen in training in 60 rows" in data.warnings[0]
    with pytest.raises(PltoolError, match="which the training table does not"):
        prepared(people, test=saved(people.assign(hired=[0, 1] * 60)))


def test_the_split_is_seeded_and_keeps_every_kind_of_row_in_training():
    sizes = [800, 160, 37, 1, 1, 1]
    strata = np.repeat(np.arange(6), sizes)[:, None]
    held = split(strata, 0.25, seed=1)
    assert (held == split(strata, 0.25, seed=1)).all()
    assert (held != split(strata, 0.25, seed=2)).any()
    assert np.bincount(strata[:, 0], held) == pytest.approx(np.array(sizes) / 4, abs=1)
    assert set(strata[~split(strata, 0.9, seed=1), 0]) == set(range(6))


def left_out(data):
    return {each.split("”")[0][1:] for each in data.warnings if "only restates" in each}


def test_columns_that_follow_from_the_groups_are_left_out_and_named(people):
    people["region"] = ["alone", *["north", "south", "east"] * 39, "north", "north"]
    made = {
        **pd.get_dummies(people.region, dtype=int),
        "ticked": np.where(people.region == "south", "x", ""),
        "gappy": people.sex.mask(people.index % 7 == 0, ""),
        "both": people.sex + people.region,
    }
    people = people.assign(**made)
    data = prepared(people, groups=["region", "sex"])
    assert left_out(data) == set(made)
    assert not set(made) & {feature.column for feature in data.schema.encoder.features}
    assert not left_out(prepared(people, groups=["region", "sex"], groups_as_features=True))


def test_a_column_that_follows_tiny_groups_by_chance_stays(people):
    few = people[:12].assign(office=[*"aabcdefghijk"], union=[1, 1, 0, 1, 0, 0] * 2)
    data = prepared(few.assign(hired=["yes", "no"] * 6), groups=["office"])
    assert not left_out(data)
    assert {"union", "age"} <= {feature.column for feature in data.schema.encoder.features}


def test_messages_spell_labels_as_the_table_does(people):
    graded = people.assign(hired=["Pass", "Pass", "Resit", "Resit", "FAIL."] * 24)
    warning = "In “hired”, “Resit”, “FAIL.” are all unfavourable."
    assert warning in prepared(graded, label="HIRED", positive="pass").warnings
    with pytest.raises(PltoolError, match=r"“Merit”.* Use its labels: “Pass”, “Resit”, “FAIL\.”"):
        prepared(graded, positive="pass", test=saved(people.assign(hired="Merit")))
