"""A study as tables of plain text, for the page and the report to escape and lay out."""

from dataclasses import dataclass

import numpy as np

from pltool._data.values import quoted
from pltool._engine.arrays import Array
from pltool._engine.fairness.census import Measure, interval, spelled
from pltool._engine.fairness.rules import FourFifths
from pltool._labs.fairness.findings import percent
from pltool._labs.fairness.study import TITLES, Audit, Name, Study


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
class Sheet:
    title: str
    header: list[str]
    rows: list[list[str | Estimate]]
    remark: str = ""


def estimates(rates: Array, counts: Array | int) -> list[Estimate]:
    return [Estimate(*each) for each in np.transpose([rates, *interval(rates, counts)]).tolist()]


def sheets(study: Study) -> list[Sheet]:
    """Each table for the training rows, and then for the held-out ones."""
    by_group = [
        _by_group(study, audit, measure, column)
        for column in range(len(study.groupings))
        for measure in study.measures
        for audit in study.audits
    ]
    return [*(_overall(study, audit) for audit in study.audits), *by_group]


def members(study: Study) -> Sheet:
    fit = study.fit
    errors = study.training.census.error(fit.member_tallies)
    special = {-2: "Rejects everyone", -1: "Accepts everyone", 0: "Unconstrained"}
    rows: list[list[str | Estimate]] = [
        [special.get(number, f"Round {number}"), percent(share), percent(error, 2)]
        for share, number, error in sorted(
            zip(fit.mixture.shares, fit.member_rounds.tolist(), errors, strict=True), reverse=True
        )
    ]
    remark = "Each decision is made by one of these, drawn at random. Its rates are expectations."
    if len(rows) == 1:
        remark = "One model is enough here, so no decision is left to chance."
    return Sheet("The mixture", ["Model", "Drawn", "Training error"], rows, remark)


def _overall(study: Study, audit: Audit) -> Sheet:
    errors = estimates(np.array([audit.error(name) for name in TITLES]), len(audit.census))
    rows: list[list[str | Estimate]] = [
        [title, error, _number(audit.reached(name)), _standing(study, audit, name)]
        for (name, title), error in zip(TITLES.items(), errors, strict=True)
    ]
    header = ["Model", "Error", f"{study.rule.symbol} reached", str(study.rule)]
    remark = f"{len(audit.census):,} rows. Brackets hold 95% intervals."
    return Sheet(f"{audit.title} rows", header, rows, remark)


def _standing(study: Study, audit: Audit, name: Name) -> str:
    if audit.broken(name):
        return "missed"
    if study.is_trivial(name):
        return "trivial"
    return "undefined" if np.isnan(audit.reached(name)) else "met"


def _by_group(study: Study, audit: Audit, measure: Measure, column: int) -> Sheet:
    grouping, counts = study.groupings[column], audit.census.counts(measure, column)
    rates = [audit.rates(name, measure, column) for name in TITLES]
    cells = zip(*(estimates(each, counts) for each in rates), strict=True)
    rows: list[list[str | Estimate]] = [
        [name, f"{count:,.0f}", *row]
        for name, count, row in zip([*grouping.names, "Everyone"], counts, cells, strict=True)
    ]
    rows.append(["Lowest ÷ highest", "", *(_ratio(each[:-1], grouping.names) for each in rates)])
    title = f"{audit.title}: {spelled(measure)} rate by {quoted(grouping.column)}"
    remark = "The last row compares two groups. The rule compares each group with everyone."
    header = ["Group", "Rows", *TITLES.values()]
    return Sheet(title, header, rows, "" if isinstance(study.rule, FourFifths) else remark)


def lowest_and_highest(rates: Array) -> tuple[int, int] | None:
    """None where there is no ratio: nobody is favoured, or fewer than two groups have rows."""
    order = np.argsort(rates, kind="stable")[: np.isfinite(rates).sum()].tolist()
    return (order[0], order[-1]) if len(order) > 1 and rates[order[-1]] > 0 else None


def _ratio(rates: Array, names: tuple[str, ...]) -> str:
    if (ends := lowest_and_highest(rates)) is None:
        return "undefined"
    return f"{rates[ends[0]] / rates[ends[1]]:.2f} of {quoted(names[ends[1]])}"


def _number(level: float) -> str:
    return "undefined" if np.isnan(level) else f"{level:.3f}"
