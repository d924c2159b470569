"""A fit, and what its models decide on the training and held-out rows."""

from dataclasses import dataclass

import numpy as np

from pltool._data.dataset import Dataset, Rows
from pltool._data.schema import Grouping
from pltool._data.wording import quoted
from pltool._engine.core.arrays import Array
from pltool._engine.core.progress import Progress, stage
from pltool._engine.fairness.audit import Audit, Name, tally_models
from pltool._engine.fairness.counts import GroupCounts, Measure
from pltool._engine.fairness.delivery import Delivery, choose_delivery, is_trivial
from pltool._engine.fairness.models import ModelKind, probabilities
from pltool._engine.fairness.rules import Limit, Rule
from pltool._engine.fairness.training import Fit, Trainer

TITLES: dict[Name, str] = {
    "unconstrained": "Unconstrained",
    "shrunk": "Delivered",
    "best": "Best single",
}


@dataclass(frozen=True)
class Study:
    rule: Rule
    model: ModelKind
    seed: int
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
        return is_trivial(self.training.error(name), self.training.counter)

    @property
    def constant_share(self) -> float:
        """The delivered mixture's weight on models that give every training row one decision."""
        candidates, sizes = self.delivery.candidates, self.training.counter.sizes
        constant = (candidates.tallies == 0).all(axis=1) | (candidates.tallies == sizes).all(axis=1)
        return float(candidates.mixture.shares @ constant)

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
    def counter_of(rows: Rows) -> GroupCounts:
        counts = [len(each.names) for each in data.groupings]
        return GroupCounts(rows.favourable, rows.groups, counts, rows.weights)

    counter = counter_of(data.train)
    with np.errstate(all="ignore"):
        trainer = Trainer(data.train.features, counter, rule, model, seed)
        fit = trainer.fit(rounds, stage(progress, 0, 1 + curve))
        delivery = choose_delivery(trainer, fit, counter, data.train.features, seed)
        frontier = trainer.frontier(stage(progress, 1, 2)) if curve else None

    tallies = tally_models(fit, delivery, counter, data.train.features, seed)
    errors, levels = (frontier.errors, frontier.levels) if frontier else (None, None)
    training, held_out = Audit("Training", rule, counter, tallies, errors), None
    if data.held_out:
        counter, features = counter_of(data.held_out), data.held_out.features
        if frontier:
            expected = map(counter.tally, probabilities(frontier.mixtures, features))
            errors = counter.error(np.array([*expected]))
        tallies = tally_models(fit, delivery, counter, features, seed)
        held_out = Audit("Held-out", rule, counter, tallies, errors)
    return Study(rule, model, seed, data.groupings, fit, delivery, training, held_out, levels)
