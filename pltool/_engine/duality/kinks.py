"""Prices at a kink of a convex problem, where each function has many slopes.

The multipliers are those for which some subgradients balance, and a rise of a right side meets the
least favourable of them. Subgradients are mixtures of the gradients just round the point.
"""

from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.duality.primal import KktPoint
from pltool._engine.duality.relaxation import Relaxation
from pltool._engine.numerics.linear_program import cheapest_mixture
from pltool._engine.proof.interval import Flags

_NEAR, _BALANCED, _SAME = 1e-6, 1e-5, 1e-3
_HEAVIEST = 1e3
"""How many times the objective's slope a constraint may pull before it counts as endless."""


def priced_at_a_kink(relaxation: Relaxation, kkt: KktPoint) -> KktPoint:
    """Unchanged where the gradients that were sampled show no other multipliers."""
    problem, point, links = relaxation.problem, kkt.point, relaxation.links
    reach, slopes = _NEAR * (1 + norm(point)), problem.slopes_near(point)
    ways = np.random.default_rng(0).normal(size=(200, len(point)))
    ways = np.vstack([np.eye(len(point)), -np.eye(len(point)), ways / norm(ways)[:, None]])
    jacobians = problem.functions.linearized(point + reach * ways)[1] / slopes[:, None]
    if not np.isfinite(jacobians).all():
        return kkt
    levels, walls = problem.domain.linearized(point)
    walls = walls[levels >= -reach * norm(walls)]
    # A column for each slope, with the row of its function. The domain's walls belong to none.
    blocks = [(0, jacobians[:, 0]), (-1, walls / norm(walls)[:, None])]
    for link in (links[index] for index in np.flatnonzero(kkt.active)):
        blocks += [(row, jacobians[:, row]) for row in {link.row, link.row + link.equality}]
    owners = np.concatenate([np.full(len(block), row) for row, block in blocks])
    columns = np.vstack([block for _, block in blocks])

    prices, unique = kkt.prices.copy(), kkt.unique
    for index in np.flatnonzero(kkt.active):
        link = links[index]
        pulls = link.signs_among(owners)
        unit = slopes[0] / slopes[link.row]
        least, most = (side * _least(side * pulls, columns, owners == 0) for side in (1, -1))
        if most - least > _SAME:
            unique, pull = False, least if link.relaxes > 0 else most
            price = -link.relaxes * unit * pull if abs(pull) > _SAME else 0.0
            if not abs(price - prices[index]) <= _SAME * unit:
                prices[index] = float(f"{price:.4g}") if abs(pull) < _HEAVIEST / 10 else np.nan
    return replace(kkt, prices=prices, unique=unique)


def _least(costs: Array, columns: Array, objective: Flags) -> float:
    """Over the weights that balance the columns, where those of the objective add up to 1."""
    # The last column is the unused part of the weight that is allowed, so no cost is negative.
    others, size = np.r_[~objective, True], columns.shape[1]
    balance = np.c_[columns.T, np.zeros(size)]
    found = cheapest_mixture(
        np.r_[costs, 0] + others,
        np.vstack([balance, -balance, others / _HEAVIEST, others / -_HEAVIEST]),
        np.r_[np.full(2 * size, _BALANCED), 1, -1],
        1.0 * ~others,
    )
    return float(found[0][:-1] @ costs) if found else np.nan
