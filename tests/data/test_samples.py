from dataclasses import asdict

import numpy as np
import pytest

from pltool._data.preparation import prepare
from pltool._data.samples import synthetic
from pltool._data.simulated import simulated_dataset
from pltool._data.table import read_table
from pltool._labs.fairness.sources import Adult, German


def prepared(sample, **changes):
    choices = {key: getattr(sample, key) for key in ("label", "positive", "groups", "test", "drop")}
    return prepare(sample.table, holdout=0, **choices | changes)


def test_adult_has_its_published_counts():
    data = prepared(Adult().sample(0))
    assert (len(data.train.favourable), data.train.favourable.sum()) == (32_561, 7_841)
    assert (len(data.held_out.favourable), data.held_out.favourable.sum()) == (16_281, 3_846)
    assert list(np.bincount(data.train.groups[:, 0])) == [10_771, 21_790]
    assert data.warnings == ()


def test_adults_test_file_reads_in_its_published_form():
    frame = Adult().sample(0).test.frame[:500]
    rows = (", ".join(str(cell) or "?" for cell in row) + "." for row in frame.to_numpy())
    published = "\n".join(["|1x3 Cross validator", *rows, ""]).encode()
    clean = prepared(Adult().sample(0)).held_out
    raw = prepared(Adult().sample(0), test=read_table(published, columns=list(frame))).held_out
    assert (raw.features == clean.features[:500]).all()
    assert (raw.favourable == clean.favourable[:500]).all()


def test_german_has_its_published_counts():
    data = prepared(German().sample(0))
    assert (len(data.train.favourable), data.train.favourable.sum()) == (1_000, 700)
    assert data.groupings[0].names == ("female", "male")
    assert list(np.bincount(data.train.groups[:, 0])) == [310, 690]
    assert data.warnings == ()


def test_the_synthetic_gap_grows_with_its_bias():
    gaps = []
    for bias in (0, 0.5, 1):
        rows = prepared(synthetic(bias, 0)).train
        in_b = rows.groups[:, 0] == 1
        gaps.append(rows.favourable[~in_b].mean() - rows.favourable[in_b].mean())
        assert rows.features.shape == (2_000, 2)
    # Φ(0.8·bias/σ) − Φ(−1.2·bias/σ), with σ² = 1 + 1 + 0.6².
    assert gaps == pytest.approx([0, 0.255, 0.481], abs=0.05)
    assert synthetic(0.5, 1).table.frame.equals(synthetic(0.5, 1).table.frame)
    assert not synthetic(0.5, 1).table.frame.equals(synthetic(0.5, 2).table.frame)


@pytest.mark.parametrize(("bias", "holdout", "seed"), [(0.6, 0.25, 0), (0, 0, 1), (1, 0.999, 2)])
def test_the_simulated_data_set_is_what_its_table_gives(bias, holdout, seed):
    found = simulated_dataset(bias, holdout, seed)
    np.testing.assert_equal(asdict(found), asdict(synthetic(bias, seed).dataset(holdout, seed)))
