import numpy as np
import pytest
from scipy.optimize import nnls

from pltool._engine.nnls import nonnegative_least_squares


@pytest.mark.parametrize("seed", range(40))
def test_the_residual_is_scipys(seed):
    generator = np.random.default_rng(seed)
    rows, columns = generator.integers(1, 8, 2)
    matrix = generator.normal(size=(rows, columns)) * 10.0 ** generator.integers(-4, 5, columns)
    matrix = np.c_[matrix, -matrix[:, : seed % 3]]
    target = generator.normal(size=rows)
    found = nonnegative_least_squares(matrix, target)
    assert found.min() >= -1e-12
    assert np.linalg.norm(matrix @ found - target) == pytest.approx(
        nnls(matrix, target)[1], abs=1e-8
    )
