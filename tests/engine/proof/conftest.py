import mpmath
import numpy as np
import pytest


@pytest.fixture(autouse=True)
def arithmetic():
    with np.errstate(all="ignore"), mpmath.workdps(60):
        yield
