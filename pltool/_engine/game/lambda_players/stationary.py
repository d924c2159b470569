"""The fixed point Mλ = λ of a matrix whose columns sum to 1. M_ij flows from state j to state i.

Everything is in logarithms, and no probability is ever subtracted. So it stays accurate where M is
all but reducible, which defeats power iteration and eigensolvers.
"""

from functools import cache
from itertools import product

import numpy as np

from pltool._engine.core.arrays import Array

_LOG_OF_NOTHING = np.array(-1e12)
_FEW_STATES = 4
"""Up to this many, summing over all nⁿ⁻¹ trees takes fewer calls than removing a state."""


def stationary(log_matrix: Array) -> Array:
    log_mass = _log_mass(np.maximum(log_matrix, _LOG_OF_NOTHING))
    mass = np.exp(log_mass - log_mass[log_mass.argmax()])
    return mass / sum(mass.tolist())


def _log_mass(flows: Array) -> Array:
    """ln λ, up to a constant."""
    count = len(flows)
    if count <= _FEW_STATES:
        # The Markov chain tree theorem: λ_i ∝ Σ Π M, over the trees that lead every state to i.
        products = _trees(count).dot(flows.ravel())
        return np.logaddexp.reduce(products.reshape(count, -1), 1)
    # Grassmann, Taksar and Heyman: remove the last state, and pass on what flowed into it.
    out_of = flows[:-1, -1]
    into = flows[-1, :-1] - np.logaddexp.reduce(out_of)
    rest = _log_mass(np.logaddexp(flows[:-1, :-1], out_of[:, None] + into))
    return np.concatenate([rest, np.logaddexp.reduce(rest + into, keepdims=True)])


@cache
def _trees(count: int) -> Array:
    """A row for each tree, in the order of their roots, with 1 at each entry of M that it uses."""
    states, trees = np.eye(count), []
    for root, parents in product(range(count), product(range(count), repeat=count)):
        edges = states[:, parents]
        if parents[root] == root and np.linalg.matrix_power(edges, count)[root].all():
            trees.append((edges * (1 - states)).ravel())
    return np.array(trees)
