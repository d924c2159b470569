"""A fit, and what its models decide on the training and held-out rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._data import Dataset, Grouping, Rows
from pltool._data.values import quoted
from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress, stage
from pltool._engine.fairness.counts import GroupCounts, Measure
from pltool._engine.fairness.models import ModelKind, decisions, probabilities
from pltool._engine.fairness.rounding import TOLERANCE
from pltool._engine.fairness.rules import Limit, Rule
from pltool._engine.fairness.training import Fit, Trainer
from pltool._labs.fairness.delivery import Delivery, choose_delivery, is_trivial
from pltool._labs.fairness.lots import Lots

Name = Literal["unconstrained", "shrunk", "best"]
TITLES: dict[Name, str] = {
    "unconstrained": "Unconstrained",
    "shrunk": "Delivered",
    "best": "Best single",
}


@dataclass(frozen=True)
class Audit:
    """The models' decisions on one set of rows. A mixture's are those that its lots give."""

    title: str
    rule: Rule
    census: GroupCounts
    tallies: dict[Name, Array]
    curve: Array | None
    """The expected error at each of the study's levels."""

    def error(self, name: Name) -> float:
        return float(self.census.error(self.tallies[name]))

    def rates(self, name: Name, measure: Measure, column: int) -> Array:
        return self.census.rates(self.tallies[name], measure, column)

    def reached(self, name: Name) -> float:
        return self.rule.reached(self.census, self.tallies[name])

    def broken(self, name: Name) -> list[Limit]:
        """The constraints that a model misses, the worst first."""
        constraints = self.rule.constraints(self.census)
        values = constraints.values(self.tallies[name])
        return [constraints.limits[i] for i in np.argsort(-values) if values[i] > TOLERANCE]

    def violation(self, name: Name) -> float:
        worst = self.rule.constraints(self.census).values(self.tallies[name]).max(initial=0)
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


@dataclass(frozen=True)
class Study:
    rule: Rule
    groupings: tuple[Grouping, ...]
    fit: Fit
    delivery: Delivery
    training: Audit
    held_out: Audit | None
    levels: Array | None
    """Of the curve of error against strictness."""

    @property
    def audits(self) -> list[Audit]:
        return [self.training, *filter(None, [self.held_out])]

    @property
    def measures(self) -> tuple[Measure, ...]:
        """The rule's own, and the selection rate in any case."""
        return tuple(dict.fromkeys([*self.rule.measures, "selection"]))

    def is_trivial(self, name: Name) -> bool:
        return is_trivial(self.training.error(name), self.training.census)

    @property
    def constant_share(self) -> float:
        """The delivered mixture's weight on models that give every training row one decision."""
        shortlist, sizes = self.delivery.shortlist, self.training.census.sizes
        constant = (shortlist.tallies == 0).all(axis=1) | (shortlist.tallies == sizes).all(axis=1)
        return float(shortlist.mixture.shares @ constant)

    def group_name(self, limit: Limit) -> str:
        grouping = self.groupings[limit.column]
        return f"{quoted(grouping.names[limit.group])} in {quoted(grouping.column)}"


def run_study(
    data: Dataset,
    rule: Rule,
    model: ModelKind,
    rounds: int | None,
    seed: int,
    progress: Progress,
    curve: bool = False,
) -> Study:
    def census_of(rows: Rows) -> GroupCounts:
        counts = [len(each.names) for each in data.groupings]
        return GroupCounts(rows.favourable, rows.groups, counts, rows.weights)

    census = census_of(data.train)
    with np.errstate(all="ignore"):
        trainer = Trainer(data.train.features, census, rule, model, seed)
        fit = trainer.fit(rounds, stage(progress, 0, 1 + curve))
        delivery = choose_delivery(trainer, fit, census, data.train.features, seed)
        frontier = trainer.frontier(stage(progress, 1, 2)) if curve else None

    def tallies(census: GroupCounts, features: Array) -> dict[Name, Array]:
        free, best = decisions([fit.unconstrained, *fit.single.mixture.models], features)
        (chances,) = probabilities([delivery.shortlist.mixture], features)
        delivered = Lots(chances, features, seed).decisions(delivery.draws)
        return dict(zip(TITLES, map(census.tally, (free, delivered, best)), strict=True))

    errors = frontier.errors if frontier else None
    training = Audit("Training", rule, census, tallies(census, data.train.features), errors)
    held_out = None
    if data.held_out:
        census, features = census_of(data.held_out), data.held_out.features
        if frontier:
            expected = map(census.tally, probabilities(frontier.mixtures, features))
            errors = census.error(np.array([*expected]))
        held_out = Audit("Held-out", rule, census, tallies(census, features), errors)
    levels = frontier.levels if frontier else None
    return Study(rule, data.groupings, fit, delivery, training, held_out, levels)
