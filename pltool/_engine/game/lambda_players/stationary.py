"""The fixed point Mλ = λ of a matrix whose columns sum to 1."""

import numpy as np

from pltool._engine.core.arrays import Array

_LOG_OF_NOTHING = -1e12


def stationary(log_matrix: Array) -> Array:
    """The elimination of Grassmann, Taksar and Heyman, in logarithms.

    It never subtracts probabilities, so it stays accurate where M is all but reducible, which
    defeats power iteration and eigensolvers.
    """
    flows = np.maximum(log_matrix, _LOG_OF_NOTHING)
    count = flows.shape[-1]
    for k in range(count - 1, 0, -1):
        # Remove state k, and pass what flowed into it on to where it would have gone next.
        into, out_of, rest = (
            flows[..., k : k + 1, :k],
            flows[..., :k, k : k + 1],
            flows[..., :k, :k],
        )
        into -= np.logaddexp.reduce(out_of, axis=-2, keepdims=True)
        if k > 1:
            np.logaddexp(rest, out_of + into, out=rest)
    log_mass = np.zeros(flows.shape[:-1])
    for k in range(1, count):
        log_mass[..., k] = np.logaddexp.reduce(log_mass[..., :k] + flows[..., k, :k], axis=-1)
    mass = np.exp(log_mass - np.maximum.reduce(log_mass, axis=-1, keepdims=True))
    return mass / np.add.reduce(mass, axis=-1, keepdims=True)
