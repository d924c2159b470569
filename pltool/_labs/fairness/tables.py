"""A study as tables of plain text, for the page and the report to escape and lay out."""

from dataclasses import dataclass

import numpy as np

from pltool._data.wording import quoted
from pltool._engine.core.arrays import Array
from pltool._engine.fairness.audit import Audit, Name
from pltool._engine.fairness.counts import Measure, interval, spelled
from pltool._engine.fairness.rules import FourFifths, Rule
from pltool._labs.fairness.findings import percent, ratio_text
from pltool._labs.fairness.study import TITLES, Study

_DELIVERED_FIRST: tuple[Name, ...] = ("shrunk", "unconstrained", "best")
"""A phone shows only the first columns."""


@dataclass(frozen=True)
class Estimate:
    """A rate and its 95% interval."""

    rate: float
    low: float
    high: float

    def __str__(self) -> str:
        if np.isnan(self.rate):
            return "undefined"
        return f"{percent(self.rate)} ({100 * self.low:.1f}–{100 * self.high:.1f})"


@dataclass(frozen=True)
class TextTable:
    title: str
    header: list[str]
    rows: list[list[str | Estimate]]
    remark: str = ""


def estimates(rates: Array, counts: Array | int) -> list[Estimate]:
    return [Estimate(*each) for each in np.transpose([rates, *interval(rates, counts)]).tolist()]


def rate_tables(study: Study) -> list[TextTable]:
    """Each table for the training rows, and then for the held-out ones."""
    by_group = [
        _by_group(study, audit, measure, column)
        for column in range(len(study.groupings))
        for measure in study.measures
        for audit in study.audits
    ]
    return [*(_overall(study, audit) for audit in study.audits), *by_group]


def members(study: Study) -> TextTable:
    candidates = study.delivery.candidates
    errors, shares = study.training.counter.error(candidates.tallies), candidates.mixture.shares
    special = {-2: "Rejects everyone", -1: "Accepts everyone", 0: "Unconstrained"}
    rows: list[list[str | Estimate]] = [
        [special.get(number, f"Round {number}"), percent(share), percent(error, 2)]
        for share, number, error in sorted(
            zip(shares, candidates.rounds.tolist(), errors, strict=True), reverse=True
        )
    ]
    remark = (
        "Each row is decided by one of these, by a random draw that its features fix. "
        "The rates above are those of the decisions that the draws give."
    )
    if len(rows) == 1:
        remark = "One model is enough here, so no decision is left to chance."
    return TextTable("The delivered model", ["Model", "Drawn", "Training error"], rows, remark)


def _overall(study: Study, audit: Audit) -> TextTable:
    errors = estimates(np.array([audit.error(name) for name in TITLES]), len(audit.counter))
    rows: list[list[str | Estimate]] = [
        [title, error, _level(study.rule, audit.reached(name)), _verdict(study, audit, name)]
        for (name, title), error in zip(TITLES.items(), errors, strict=True)
    ]
    header = ["Model", "Error", f"{study.rule.symbol} reached", str(study.rule)]
    remark = f"{len(audit.counter):,} rows. Brackets hold 95% intervals."
    return TextTable(f"{audit.title} rows", header, rows, remark)


def _verdict(study: Study, audit: Audit, name: Name) -> str:
    if audit.broken(name):
        return "missed"
    if study.is_trivial(name):
        return "trivial"
    return "undefined" if np.isnan(audit.reached(name)) else "met"


def _by_group(study: Study, audit: Audit, measure: Measure, column: int) -> TextTable:
    grouping, counts = study.groupings[column], audit.counter.counts(measure, column)
    rates = [audit.rates(name, measure, column) for name in _DELIVERED_FIRST]
    cells = zip(*(estimates(each, counts) for each in rates), strict=True)
    rows: list[list[str | Estimate]] = [
        [name, f"{count:,.0f}", *row]
        for name, count, row in zip([*grouping.names, "Everyone"], counts, cells, strict=True)
    ]
    ratios = [audit.ratio(name, measure, column) for name in _DELIVERED_FIRST]
    rows.append(["Lowest ÷ highest", "", *(_ratio(each, grouping.names) for each in ratios)])
    title = f"{audit.title}: {spelled(measure)} rate by {quoted(grouping.column)}"
    remark = "The last row compares two groups. The rule compares each group with everyone."
    header = ["Group", "Rows", *(TITLES[name] for name in _DELIVERED_FIRST)]
    return TextTable(title, header, rows, "" if isinstance(study.rule, FourFifths) else remark)


def _ratio(ratio: tuple[float, int] | None, names: tuple[str, ...]) -> str:
    return f"{ratio_text(ratio[0])} of {quoted(names[ratio[1]])}" if ratio else "undefined"


def _level(rule: Rule, level: float) -> str:
    """Rounded towards the loose side, so that a miss never reads as the rule's own level."""
    if np.isnan(level):
        return "undefined"
    return ratio_text(level) if rule.strictest else ratio_text(-level).removeprefix("-")
