import json

import numpy as np
import pandas as pd
import pytest

from pltool._data.encoder import encode, fit_encoder
from pltool._data.preparation import prepare
from pltool._data.schema import Schema
from pltool._data.table import Table, as_frame, read_table
from pltool._engine.core.errors import PltoolError


def fitted(people):
    return fit_encoder(people.drop(columns="hired"), (people.hired == "yes").to_numpy())


def test_the_matrix_is_standardised_numbers_and_one_hot_categories(people):
    encoder, warnings = fitted(people)
    matrix, notices = encode(encoder, people)
    numbers = people[["age", "salary"]]
    standard = (numbers - numbers.mean()) / numbers.std(ddof=0)
    expected = np.hstack([standard, pd.get_dummies(people[["city", "sex"]])])
    assert matrix.dtype == np.float32
    np.testing.assert_allclose(matrix, expected, atol=1e-6)
    assert encoder.names[-2:] == ["sex = female", "sex = male"]
    assert warnings == notices == []


def test_nothing_is_learned_from_held_out_rows(people):
    choices = {"label": "hired", "groups": ["sex"], "seed": 3}
    before = prepare(Table(people), **choices)
    people.loc[before.held_out.positions, ["salary", "city"]] = [1e9, "Oslo"]
    after = prepare(Table(people), **choices)
    assert after.schema == before.schema
    assert sorted([*after.train.positions, *after.held_out.positions]) == list(range(120))


def test_missing_and_mistyped_numbers_are_flagged(people):
    people["salary"] = ["?", "about 5", None, "inf", *people.salary[4:]]
    encoder, _ = fitted(people)
    matrix, (notice,) = encode(encoder, people)
    assert encoder.names[1:3] == ["salary", "salary is missing"]
    assert matrix[:4, 1:3].tolist() == [[0, 1]] * 4
    assert not matrix[4:, 2].any()
    assert "“salary” has no number in 4 rows (such as “about 5”, “inf”)" in notice


def test_rare_and_unseen_values_share_a_column(people):
    people.loc[[0, 1], "city"] = ["Oslo", "Bern"]
    encoder, _ = fitted(people)
    matrix, (notice,) = encode(encoder, people[:4].assign(city=["Oslo", "Rome", "Rome", "KÖLN "]))
    assert list(matrix[:, encoder.names.index("city = (rare)")]) == [1, 1, 1, 0]
    assert list(matrix[:, encoder.names.index("city = köln")]) == [0, 0, 0, 1]
    assert "not seen in training in 2 rows (“Rome”)" in notice


def test_a_count_that_ends_in_words_is_categories(people):
    encoder, _ = fitted(people.assign(children=["0", "1", "2"] * 38 + ["3+"] * 6))
    assert encoder.names[-1] == "children = 3+"


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("name", [f"Person {i}" for i in range(120)]),
        ("row", np.random.default_rng(0).permutation(120)),
        ("customerID", np.arange(120) * 7919),
        ("country", "NZ"),
        ("notes", np.nan),
    ],
)
def test_ids_names_and_constants_are_left_out_by_name(people, name, values):
    encoder, (warning,) = fitted(people.assign(**{name: values}))
    assert warning.startswith(f"“{name}” is left out")
    assert (encode(encoder, people)[0] == encode(fitted(people)[0], people)[0]).all()


@pytest.mark.parametrize(
    "leak",
    [
        lambda hired: np.where(hired, "signed", "declined"),
        lambda hired: hired + np.linspace(0, 1.05, 120),
        lambda hired: np.where(hired, np.linspace(0, 1, 120), np.nan),
    ],
)
def test_a_leaking_column_is_named(people, leak):
    hired = (people.hired == "yes").to_numpy().copy()
    hired[0] ^= True
    _, (warning,) = fitted(people.assign(contract=leak(hired)))
    assert warning.startswith("“contract” all but gives the label away")


def test_columns_are_found_by_name(people):
    encoder, _ = fitted(people)
    shuffled = people.iloc[:, ::-1].rename(columns=str.upper).assign(extra=1)
    assert (encode(encoder, shuffled)[0] == encode(encoder, people)[0]).all()
    assert encode(encoder, people[:0])[0].shape == (0, 8)
    with pytest.raises(PltoolError, match="needs “city”"):
        encode(encoder, people.drop(columns="city"))


def test_native_types_and_arrays_give_the_same_matrix(people):
    expected = encode(fitted(people)[0], people)[0]
    hired = (people.pop("hired") == "yes").to_numpy()
    native = people.convert_dtypes().astype({"city": "category"}).set_axis(range(120, 0, -1))
    array = people.to_numpy()
    for data in (native, people.astype(str), array, array.tolist(), pd.DataFrame(array)):
        assert (encode(fit_encoder(as_frame(data), hired)[0], data)[0] == expected).all()
    encoder, _ = fit_encoder(people, hired)
    assert (encode(encoder, array)[0] == expected).all()
    with pytest.raises(PltoolError, match="3 columns"):
        encode(encoder, array[:, :3])


def test_a_saved_schema_encodes_a_new_file_row_for_row(people):
    data = prepare(Table(people), label="hired", groups=["sex"], holdout=0)
    schema = Schema.from_data(json.loads(json.dumps(data.schema.to_data(), allow_nan=False)))
    file = people.drop(columns="hired").to_csv(index=False, header=False) + "?,?,?,?\n1e99,1,x,y\n"
    matrix, _ = encode(
        schema.encoder,
        read_table(file.encode(), columns=schema.columns, label=schema.label.column).frame,
    )
    assert schema == data.schema
    assert len(matrix) == 122
    assert (matrix[:120] == data.train.features).all()
    assert np.isfinite(matrix).all()


@pytest.mark.parametrize("damage", [{"scale": 0}, {"mean": np.nan}, {"kind": "x"}, {"extra": 1}])
def test_a_damaged_schema_is_refused(people, damage):
    data = prepare(Table(people), label="hired", groups=["sex"]).schema.to_data()
    data["encoder"]["features"][0] |= damage
    with pytest.raises(PltoolError, match=r"encoder\.features\.0.*damaged"):
        Schema.from_data(data)
