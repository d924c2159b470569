"""How far apart a problem's functions get on a bounded domain, all rounded outwards."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.domains import Box, Domain
from pltool._engine.numerics.search import lattice
from pltool._engine.problems.functions import Curvature, Formulas, Functions


@dataclass(frozen=True)
class Spread:
    seen: float
    """W = sup range(g_0, g̃_1, …, g̃_m)."""
    payoff: float
    """ω = sup range(0, g_1, …, g_m)."""
    floors: Array
    """The infimum of each function that θ sees."""
    proved: bool = False


def spread_of(functions: Functions, domain: Domain, curvature: Curvature, samples: Array) -> Spread:
    seen, truth = functions.formulas(seen=True), functions.formulas()
    # The curvature says nothing of what λ alone sees, and a typed one nothing beyond the domain.
    pinned = seen == truth and (truth is None or isinstance(domain, Box) or samples.shape[-1] > 2)
    if curvature.origin == "proved" and pinned:
        return replace(_by_curvature(functions, domain, curvature, samples), proved=True)
    found = seen and truth and _by_intervals(seen, truth, domain)
    return found or _by_curvature(functions, domain, curvature, samples)


@lru_cache(maxsize=16)
def _by_intervals(seen: Formulas, truth: Formulas, domain: Domain) -> Spread | None:
    from pltool._engine.proof.ranges import ranges_on_cells  # it imports the problems

    ranges, payoffs = (
        ranges_on_cells(each.expressions, each.names, domain) for each in (seen, truth)
    )
    if not np.isfinite(ranges.width + payoffs.width).all():
        return None
    widths = ranges.high.max(axis=1) - ranges.low.min(axis=1)
    payoff = payoffs.high[:, 1:].max(axis=1, initial=0) - payoffs.low[:, 1:].min(axis=1, initial=0)
    widest = float(widths.max()) if len(seen.expressions) > 1 else 0.0
    return Spread(widest, float(payoff.max()), ranges.low.min(axis=0), proved=True)


def _by_curvature(
    functions: Functions, domain: Domain, curvature: Curvature, samples: Array
) -> Spread:
    """As sure as the curvature is, for smooth functions."""
    dimension = samples.shape[-1]
    lower, upper = domain.require_bounds(dimension)
    if dimension <= 2:
        # A lattice and the smoothness pin every value.
        side = 49 if functions.batched else 13
        diagonal = norm(upper - lower) / (side - 1)
        nodes = lattice((lower, upper), side).reshape(-1, dimension)
        nodes = nodes.compress(norm(domain.project(nodes) - nodes) <= diagonal, 0)
        return _at_nodes(functions, nodes, curvature.smoothness * diagonal**2 / 8)
    # The samples still count where a function has a jump, or is undefined in the middle.
    sampled = _at_nodes(functions, samples, np.zeros(functions.count))
    expanded = _expanded(functions, domain, curvature, domain.project((lower + upper) / 2))
    return Spread(
        float(np.fmax(sampled.seen, expanded.seen)),
        float(np.fmax(sampled.payoff, expanded.payoff)),
        np.fmin(sampled.floors, expanded.floors),
    )


def _at_nodes(functions: Functions, nodes: Array, slack: Array) -> Spread:
    seen, payoffs = functions.proxy_values(nodes), functions.values(nodes)
    defined = np.isfinite(seen + payoffs).all(axis=-1)
    # Extremes within short rows are far quicker in a table that is stored by columns.
    seen, payoffs = (np.asfortranarray(each.compress(defined, 0)) for each in (seen, payoffs))
    payoffs[:, 0] = 0
    floors = seen.min(axis=0, initial=np.inf) - slack
    return Spread(_widest(seen, slack), _widest(payoffs, np.r_[0, slack[1:]]), floors)


def _widest(values: Array, slack: Array) -> float:
    if values.shape[-1] == 1:
        return 0.0
    return float(((values + slack).max(axis=-1) - (values - slack).min(axis=-1)).max(initial=0))


def _expanded(functions: Functions, domain: Domain, curvature: Curvature, middle: Array) -> Spread:
    """By Taylor's theorem, each function lies between its tangent plus a fall and plus a rise."""
    values, slopes = functions.linearized(middle)
    bowl = domain.farthest(middle) ** 2 / 2
    offsets = np.where(np.isfinite(values), values, np.nan) - slopes @ middle
    highs = offsets + bowl * curvature.smoothness
    lows = offsets + bowl * np.minimum(curvature.convexity, 0)

    def widest(kept: Array) -> float:
        tilts = kept[:, None] * slopes
        gaps = domain.support(tilts[:, None] - tilts) + (kept * highs)[:, None] - kept * lows
        np.fill_diagonal(gaps, 0)
        return float(gaps.max())

    every = np.ones(functions.count)
    return Spread(widest(every), widest(np.r_[0, every[1:]]), lows - domain.support(-slopes))
