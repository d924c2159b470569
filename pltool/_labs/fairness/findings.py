"""A study in sentences: the result, the warnings and the verdicts."""

import numpy as np

from pltool._data.values import counted, listed, quoted
from pltool._engine.fairness.census import interval, spelled
from pltool._engine.theory import guarantee
from pltool._engine.theory.check import Check, Claim
from pltool._labs.fairness.study import TOLERANCE, Audit, Study

TINY_GROUP = 30

CAVEAT = (
    "The four-fifths rule is a screening heuristic, not a definition of fairness or a legal "
    "defence."
)

_RULE = Claim(
    "rule", "The mixture meets the rule on the training rows.", r"\mathbb{E}\,g_i \le 10^{-6}"
)
_SPARSITY = Claim(
    "sparsity",
    "Shrinking keeps at most one model more than there are constraints.",
    r"\|p\|_0 \le m + 1",
)
_COUNTED = {"selection": "", "true_positive": "favourable ", "false_positive": "unfavourable "}


def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}" if np.isfinite(share) else "undefined"


def message(study: Study) -> str:
    if study.is_trivial("shrunk"):
        return f"{_triviality(study)} Nothing follows from its meeting {study.rule}."
    audit = study.audits[-1]
    if study.fit.member_rounds.tolist() == [0]:
        return (
            f"The unconstrained model already meets {study.rule} on the training rows. Its "
            f"{audit.title.lower()} error is {percent(audit.error('shrunk'), 2)}."
        )
    return (
        f"A mixture of {counted(len(study.fit.mixture.models), 'model')} meets {study.rule} on the "
        f"training rows. Its {audit.title.lower()} error is {percent(audit.error('shrunk'), 2)}, "
        f"against {percent(audit.error('unconstrained'), 2)} without the rule."
    )


def warnings(study: Study) -> list[str]:
    found = _tiny_groups(study)
    if study.is_trivial("shrunk"):
        return [*found, f"{_triviality(study)} Loosen the rule, or add rounds or columns."]
    if study.constant_share >= 0.05:
        found.append(
            f"The mixture is partly trivial: {percent(study.constant_share)} of its decisions "
            "ignore the data. Loosen the rule, or play more rounds."
        )
    if study.held_out and study.held_out.broken("shrunk"):
        found.append(_held_out_miss(study, study.held_out))
    if study.fit.play.ending != "completed":
        found.append(
            f"The model's weights overflowed after {counted(len(study.fit.tallies), 'round')}, and "
            "the mixture is of the models before that. Try the logistic model."
        )
    return found


def _triviality(study: Study) -> str:
    share = study.training.rates("shrunk", "selection", 0)[-1]
    if study.constant_share > 1 - TOLERANCE:
        return f"The model is trivial: it {'accepts' if share > 0.5 else 'rejects'} everyone."
    return (
        f"The model is trivial: its training error is {percent(study.training.error('shrunk'))}, "
        f"and one decision for everyone gives {percent(study.constant_error)}."
    )


def _tiny_groups(study: Study) -> list[str]:
    found = []
    for column, grouping in enumerate(study.groupings):
        for measure in study.rule.measures:
            counts = study.training.census.counts(measure, column)[:-1]
            if len(tiny := np.flatnonzero((counts > 0) & (counts < TINY_GROUP))):
                found.append(
                    f"Tiny groups in {quoted(grouping.column)}, with under {TINY_GROUP} "
                    f"{_COUNTED[measure]}training rows: {listed(grouping.names[i] for i in tiny)}. "
                    f"Their {spelled(measure)} rates are mostly chance. Merge them, or add rows."
                )
    return found


def _held_out_miss(study: Study, audit: Audit) -> str:
    worst = audit.broken("shrunk")[0]
    rates = audit.rates("shrunk", worst.measure, worst.column)
    edge = float(study.rule.band(rates[worst.against])[worst.side == "high"])
    low, high = interval(rates, audit.census.counts(worst.measure, worst.column))
    by_chance = low[worst.group] <= edge <= high[worst.group]
    return (
        f"Met in training, missed on held-out rows: {study.group_name(worst)} has a "
        f"{spelled(worst.measure)} rate of {percent(rates[worst.group], 2)}, "
        f"{'over' if worst.side == 'high' else 'under'} the limit of {percent(edge, 2)}. "
        + ("This may be chance." if by_chance else "The limit is outside its 95% interval.")
    )


def checks(study: Study) -> list[Check]:
    fit = study.fit
    promise = guarantee.Guarantee(fit.play.weights, fit.play.values)
    met = _RULE.compare(np.array([study.training.violation("shrunk")]), TOLERANCE)
    if study.is_trivial("shrunk"):
        met = _RULE.not_applicable("One decision for everyone meets every rule, and is not fair.")
    return [
        met,
        _SPARSITY.compare(np.array([len(fit.mixture.models)]), len(fit.constraints.limits) + 1),
        guarantee.FEASIBILITY.compare(promise.violation, promise.violation_bound, rounding=1e-11),
        guarantee.OPTIMALITY.not_applicable(
            "θ sees each decision as a sigmoid, which is not an upper bound on it."
        ),
    ]
