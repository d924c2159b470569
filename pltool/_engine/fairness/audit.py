"""Measuring models' decisions on one set of rows against a rule."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import GroupCounts, Measure
from pltool._engine.fairness.delivery import Delivery
from pltool._engine.fairness.models import decisions, probabilities
from pltool._engine.fairness.rounding import TOLERANCE
from pltool._engine.fairness.rules import Limit, Rule
from pltool._engine.fairness.sampling import Sampler
from pltool._engine.fairness.training import Fit

Name = Literal["unconstrained", "shrunk", "best"]


@dataclass(frozen=True)
class Audit:
    """The models' decisions on one set of rows. A mixture's are its sampled ones."""

    title: str
    rule: Rule
    counter: GroupCounts
    tallies: dict[Name, Array]
    curve: Array | None
    """The expected error at each of the study's levels."""

    def error(self, name: Name) -> float:
        return float(self.counter.error(self.tallies[name]))

    def rates(self, name: Name, measure: Measure, column: int) -> Array:
        return self.counter.rates(self.tallies[name], measure, column)

    def reached(self, name: Name) -> float:
        return self.rule.reached(self.counter, self.tallies[name])

    def broken(self, name: Name) -> list[Limit]:
        """The constraints that a model misses, the worst first."""
        constraints = self.rule.constraints(self.counter)
        values = constraints.values(self.tallies[name])
        return [constraints.limits[i] for i in np.argsort(-values) if values[i] > TOLERANCE]

    def violation(self, name: Name) -> float:
        worst = self.rule.constraints(self.counter).values(self.tallies[name]).max(initial=0)
        return float(worst) if worst > TOLERANCE else 0.0

    def ratio(self, name: Name, measure: Measure, column: int) -> tuple[float, int] | None:
        """The lowest group's rate over the highest's, and which is the highest.

        None if nobody is favoured, or fewer than two groups have rows.
        """
        rates = self.rates(name, measure, column)[:-1]
        order = np.argsort(rates, kind="stable")[: np.isfinite(rates).sum()].tolist()
        if len(order) < 2 or rates[order[-1]] <= 0:
            return None
        return float(rates[order[0]] / rates[order[-1]]), order[-1]


def tally_models(
    fit: Fit, delivery: Delivery, counter: GroupCounts, features: Array, seed: int
) -> dict[Name, Array]:
    unconstrained, best = decisions([fit.unconstrained, *fit.single.mixture.models], features)
    (chances,) = probabilities([delivery.candidates.mixture], features)
    delivered = Sampler(chances, features, seed).decisions(delivery.draws)
    return {
        "unconstrained": counter.tally(unconstrained),
        "shrunk": counter.tally(delivered),
        "best": counter.tally(best),
    }
