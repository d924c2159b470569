"""Computing a fairness experiment, and its outputs."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._data.dataset import Dataset
from pltool._data.schema import Schema
from pltool._data.wording import listed, quoted
from pltool._engine.core.arrays import Integers
from pltool._engine.fairness.audit import Audit, Name
from pltool._engine.fairness.counts import Measure
from pltool._engine.fairness.rules import EVERYONE, Limit
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import literal, table
from pltool._labs.fairness import findings
from pltool._labs.fairness.applicants import Applicants
from pltool._labs.fairness.model_file import SavedModel
from pltool._labs.fairness.report import report_html
from pltool._labs.fairness.scene import fairness_scene
from pltool._labs.fairness.study import TITLES, Study
from pltool._labs.fairness.tables import (
    Estimate,
    TextTable,
    estimates,
    members,
    rate_tables,
)
from pltool._scene import Scene
from pltool._scene.marks import Numbers


@dataclass(frozen=True)
class FairnessOutcome(Outcome):
    report: Report
    credit: str
    schema: Schema
    study: Study
    rows: tuple[Integers, Integers]
    """Where the training rows and the held-out ones are in their tables."""
    applicants: Applicants | None

    def trace(self) -> dict[str, Numbers]:
        history = self.study.fit.history
        return {
            "round": np.arange(1, len(history.points) + 1),
            **columns("lambda", history.weights, first=0),
            **columns("g", history.values, first=0),
        }

    def details(self) -> dict[str, Any]:
        study, label = self.study, self.schema.label
        curve = {_key(audit): audit.curve for audit in study.audits}
        return {
            "rule": str(study.rule),
            "label": {"column": label.column, "favourable": label.names[1]},
            "trivial": study.is_trivial("shrunk"),
            "constraints": [self._constraint(limit) for limit in study.fit.constraints.limits],
            "solutions": {name: self._solution(name) for name in TITLES},
            "curve": None if study.levels is None else {"levels": study.levels, **curve},
        }

    def _constraint(self, limit: Limit) -> dict[str, Any]:
        grouping = self.study.groupings[limit.column]
        return limit._asdict() | {
            "column": grouping.column,
            "group": grouping.names[limit.group],
            "against": None if limit.against == EVERYONE else grouping.names[limit.against],
        }

    def _solution(self, name: Name) -> dict[str, Any]:
        study = self.study
        solution: dict[str, Any] = {
            "weights": study.delivery.candidates.mixture.shares if name == "shrunk" else [1.0]
        }
        for audit in study.audits:
            solution[_key(audit)] = {
                "rows": len(audit.counter),
                "error": audit.error(name),
                "max_violation": audit.violation(name),
                "level_reached": audit.reached(name),
                "groups": {
                    grouping.column: {
                        measure: _rates(audit, name, measure, column, grouping.names)
                        for measure in study.measures
                    }
                    for column, grouping in enumerate(study.groupings)
                },
            }
        return solution

    def scene(self, experiment: Any) -> Scene:
        return fairness_scene(self.study, self.applicants)

    def notes(self) -> list[Note]:
        about = Note("The rule and the data", "\n\n".join(map(literal, self._about())))
        return [*map(_note, rate_tables(self.study)), _note(members(self.study)), about]

    def _about(self) -> list[str]:
        label = self.schema.label
        favourable = (
            f"The favourable outcome is {quoted(label.names[1])} in {quoted(label.column)}."
        )
        features = {feature.column for feature in self.schema.encoder.features}
        seen = [each.column for each in self.study.groupings if each.column in features]
        sees = f"The model sees {listed(seen) if seen else 'no group column'}."
        return [f"{self.study.rule.words} {favourable} {sees} {self.credit}", findings.CAVEAT]

    @property
    def model(self) -> SavedModel:
        return SavedModel.of(self.study, self.schema)

    def report_html(self) -> str:
        return report_html(self.report, self.study, self._about())


def _key(audit: Audit) -> str:
    return audit.title.lower().replace("-", "_")


def _rates(
    audit: Audit, name: Name, measure: Measure, column: int, names: tuple[str, ...]
) -> dict[str, Any]:
    rates, counts = audit.rates(name, measure, column), audit.counter.counts(measure, column)
    *groups, everyone = (
        {"rows": int(count), **vars(estimate)}
        for count, estimate in zip(counts, estimates(rates, counts), strict=True)
    )
    ratio = audit.ratio(name, measure, column)
    return {
        "rates": dict(zip(names, groups, strict=True)),
        "everyone": everyone,
        "ratio": ratio and ratio[0],
        "denominator": ratio and names[ratio[1]],
    }


def _cell(cell: str | Estimate) -> str:
    unbroken = "\N{WORD JOINER}–\N{WORD JOINER}"
    return literal(cell if isinstance(cell, str) else str(cell).replace("–", unbroken))


def _note(text_table: TextTable) -> Note:
    header = [*map(literal, text_table.header)]
    rows = ([*map(_cell, row)] for row in text_table.rows)
    return Note(literal(text_table.title), f"{table(header, rows)}\n\n{literal(text_table.remark)}")


def fairness_outcome(
    study: Study, data: Dataset, credit: str, applicants: Applicants | None
) -> FairnessOutcome:
    warnings = [*data.warnings, *findings.warnings(study)]
    report = Report("completed", findings.message(study), warnings, findings.checks(study))
    rows = data.train.positions, data.held_out.positions if data.held_out else np.empty(0, int)
    return FairnessOutcome(report, credit, data.schema, study, rows, applicants)
