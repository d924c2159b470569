"""The curvature of several functions at a point, from few of their gradients."""

from collections import deque

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.numerics.search import Map


def extreme_curvatures(jacobian: Map, point: Array, nudge: float, directions: int) -> Array:
    """A row of least Hessian eigenvalues, and a row of Hessian norms, on one subspace.

    The functions take turns to extend it by a Lanczos step. With as many directions as variables
    it is the whole space; with fewer, both estimates err towards the middle of the spectrum.
    """
    generator, here = np.random.default_rng(0), jacobian(point)
    basis, products = np.empty((0, len(point))), []
    waiting: deque[tuple[list[int], Array]] = deque()
    while len(basis) < directions:
        if not waiting:
            waiting.append(([*range(len(here))], generator.normal(size=len(point))))
        rows, vector = waiting.popleft()
        new = vector - basis @ vector @ basis
        if norm(new) > 1e-4 * norm(vector):
            basis = np.vstack([basis, new / norm(new)])
            change = (jacobian(point + nudge * basis[-1]) - here) / nudge
            products.append(np.nan_to_num(change, posinf=0, neginf=0).clip(-1e100, 1e100))
            waiting += [([row], products[-1][row]) for row in rows]
    images = np.stack(products, axis=1)
    within = images @ basis.T
    least = np.linalg.eigvalsh(within / 2 + within.mT / 2)[:, 0]
    return np.array([least, np.linalg.matrix_norm(images, ord=2)])
