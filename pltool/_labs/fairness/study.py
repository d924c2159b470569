"""A fit, and what its models decide on the training and held-out rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from pltool._data import Dataset, Grouping, Rows
from pltool._data.values import quoted
from pltool._engine.arrays import Array
from pltool._engine.fairness.census import Census, Measure
from pltool._engine.fairness.losses import true_values
from pltool._engine.fairness.models import Mixture, ModelKind, probabilities
from pltool._engine.fairness.rules import Limit, Rule
from pltool._engine.fairness.training import Fit, Trainer
from pltool._engine.lazy import cached_property
from pltool._engine.progress import Progress, stage

Name = Literal["unconstrained", "shrunk", "best"]
TITLES: dict[Name, str] = {
    "unconstrained": "Unconstrained",
    "shrunk": "Mixture",
    "best": "Best single",
}
TOLERANCE = 1e-6


@dataclass(frozen=True)
class Audit:
    """The models' decisions on one set of rows. A mixture's are exact expectations."""

    title: str
    rule: Rule
    census: Census
    tallies: dict[Name, Array]
    curve: Array | None
    """The error at each of the study's levels."""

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
        values = true_values(self.census, self.rule.constraints(self.census), self.tallies[name])
        return float(values[1:].max(initial=0))


@dataclass(frozen=True)
class Study:
    rule: Rule
    groupings: tuple[Grouping, ...]
    fit: Fit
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

    @cached_property
    def constant_error(self) -> float:
        """Of giving every training row the commoner outcome."""
        share = float(self.training.census.favourable.mean())
        return min(share, 1 - share)

    def is_trivial(self, name: Name) -> bool:
        return self.training.error(name) >= 0.99 * self.constant_error

    @property
    def constant_share(self) -> float:
        """The mixture's weight on models that give every training row one decision."""
        tallies, sizes = self.fit.member_tallies, self.training.census.sizes
        constant = (tallies == 0).all(axis=1) | (tallies == sizes).all(axis=1)
        return float(self.fit.mixture.shares @ constant)

    def group_name(self, limit: Limit) -> str:
        grouping = self.groupings[limit.column]
        return f"{quoted(grouping.names[limit.group])} in {quoted(grouping.column)}"


def conduct(
    data: Dataset,
    rule: Rule,
    model: ModelKind,
    rounds: int | None,
    seed: int,
    progress: Progress,
    curve: bool = False,
) -> Study:
    def census_of(rows: Rows) -> Census:
        return Census(rows.favourable, rows.groups, [len(each.names) for each in data.groupings])

    census = census_of(data.train)
    with np.errstate(all="ignore"):
        trainer = Trainer(data.train.features, census, rule, model, seed)
        fit = trainer.fit(rounds, stage(progress, 0, 1 + curve))
        frontier = trainer.frontier(stage(progress, 1, 2)) if curve else None
    mixtures: dict[Name, Mixture] = {
        "unconstrained": Mixture.of(fit.unconstrained),
        "shrunk": fit.mixture,
        "best": Mixture.of(fit.single),
    }

    def tallies(census: Census, rows: Rows, of: list[Mixture]) -> list[Array]:
        return [*map(census.tally, probabilities(of, rows.features))]

    found = tallies(census, data.train, [*mixtures.values()])
    errors = frontier.errors if frontier else None
    training = Audit("Training", rule, census, dict(zip(mixtures, found, strict=True)), errors)
    held_out = None
    if data.held_out:
        census = census_of(data.held_out)
        others = frontier.mixtures if frontier else []
        found = tallies(census, data.held_out, [*mixtures.values(), *others])
        errors = census.error(np.array(found[len(mixtures) :])) if frontier else None
        held_out = Audit("Held-out", rule, census, dict(zip(mixtures, found, strict=False)), errors)
    levels = frontier.levels if frontier else None
    return Study(rule, data.groupings, fit, training, held_out, levels)
