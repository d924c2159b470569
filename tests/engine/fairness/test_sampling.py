import numpy as np
import pandas as pd
from pandas.util import hash_array, hash_pandas_object

from pltool._engine.fairness.sampling import Sampler


def test_rows_draw_what_pandas_hashes_gave_to_saved_models():
    features = np.random.default_rng(0).integers(-2, 3, (3000, 4)).astype(np.float32) / 3
    sampler = Sampler(np.full(3000, 0.3), features, seed=7)
    keys = hash_pandas_object(pd.DataFrame(features), index=False)
    salt = np.random.SeedSequence(7).generate_state(1, np.uint64)
    copies = keys.groupby(keys).cumcount().to_numpy()
    batches = hash_array(keys.to_numpy()) % 3
    for draws, own in (((), copies), ((5, 0, 9), np.array([5, 0, 9])[batches])):
        numbers = hash_array(keys.to_numpy() ^ hash_array(own.astype(np.uint64) + salt)) / 2.0**64
        np.testing.assert_array_equal(sampler.decisions(draws), numbers < 0.3)


def test_a_zero_of_either_sign_is_the_same_feature():
    features = np.c_[np.arange(200), np.zeros(200)].astype(np.float32)
    plain, negated = (
        Sampler(np.full(200, 0.5), features * np.float32([1, sign]), 0) for sign in (1, -1)
    )
    np.testing.assert_array_equal(plain.decisions([0]), negated.decisions([0]))
