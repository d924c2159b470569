"""Choosing what to deliver: a model whose own decisions meet the rule on the training rows.

A shrunk mixture meets it only in expectation, and lies on its edge, so most draws of it miss.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import GroupCounts
from pltool._engine.fairness.models import probabilities
from pltool._engine.fairness.rounding import TOLERANCE, choose_draws
from pltool._engine.fairness.rules import Constraints
from pltool._engine.fairness.sampling import Sampler
from pltool._engine.fairness.training import CandidateMixture, Fit, Trainer

_BATCHES, _DRAWS = 128, 32
_MARGINS = (0.25, 1)
"""In standard deviations of each constraint, from one draw to another."""
_NEARLY = 0.002


@dataclass(frozen=True)
class Delivery:
    candidates: CandidateMixture
    draws: tuple[int, ...]
    """Which draw of random numbers each batch of rows takes."""
    error: float
    violation: float
    """Both are of its decisions on the training rows."""

    @property
    def meets(self) -> bool:
        return self.violation <= TOLERANCE


def is_trivial(error: float, counter: GroupCounts) -> bool:
    return error >= 0.99 * constant_error(counter)


def constant_error(counter: GroupCounts) -> float:
    """Of giving every row the commoner outcome."""
    return float(counter.error(np.array([0 * counter.sizes, counter.sizes])).min())


def choose_delivery(
    trainer: Trainer, fit: Fit, counter: GroupCounts, features: Array, seed: int
) -> Delivery:
    """The single model if nearly as good, else draws that meet the rule, else the nearest."""
    expected = float(counter.error(fit.shrunk.mixture.shares @ fit.shrunk.tallies))
    # On a small table, half the error's own standard error is the larger.
    nearly = max(_NEARLY, np.sqrt(max(expected * (1 - expected), 0) / len(counter)) / 2)

    def judged(candidates: CandidateMixture, draws: tuple[int, ...], tally: Array) -> Delivery:
        violation = float(fit.constraints.values(tally).max(initial=0))
        return Delivery(candidates, draws, float(counter.error(tally)), violation)

    def drawn(candidates: CandidateMixture) -> tuple[Delivery, Array]:
        sampler = Sampler(next(probabilities([candidates.mixture], features)), features, seed)
        draws, deviations = _draws(sampler, counter, fit.constraints)
        return judged(candidates, draws, counter.tally(sampler.decisions(draws))), deviations

    def is_acceptable(delivery: Delivery) -> bool:
        """Giving up on the data is no way to mend a draw."""
        gives_up = is_trivial(delivery.error, counter) and not is_trivial(expected, counter)
        return delivery.meets and not gives_up

    def mixtures(first: Delivery, deviations: Array) -> Iterator[Delivery]:
        yield first
        for margin in _MARGINS:
            tighter = trainer.shrunk(fit.constraints, margin * deviations)
            values = fit.constraints.values(tighter.mixture.shares @ tighter.tallies)
            if values.max(initial=0) > 1e-8:  # The rule leaves no room for such a margin.
                return
            yield drawn(tighter)[0]

    single = judged(fit.single, (0,), fit.single.tallies[0])
    if is_acceptable(single) and single.error <= expected + nearly:
        return single
    nearest, deviations = drawn(fit.shrunk)
    mixed = next(filter(is_acceptable, mixtures(nearest, deviations)), None)
    if is_acceptable(single) and (mixed is None or single.error <= mixed.error + nearly):
        return single
    return mixed or nearest


def _draws(
    sampler: Sampler, counter: GroupCounts, constraints: Constraints
) -> tuple[tuple[int, ...], Array]:
    """A draw for each batch, and each constraint's standard deviation under a random choice."""
    batches, favoured = sampler.batches(_BATCHES), map(sampler.favoured, range(_DRAWS))
    tallies = [
        counter.split_tally(sampler.uncertain[own], batches[own], _BATCHES) for own in favoured
    ]
    shares = np.array(tallies) @ constraints.matrix.T
    draws = choose_draws(constraints.values(counter.tally(sampler.certain)), shares)
    return tuple(draws.tolist()), np.sqrt(shares.var(axis=0).sum(axis=0))
