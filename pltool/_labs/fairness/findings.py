"""A study in sentences: the result, the warnings and the verdicts."""

import numpy as np

from pltool._data.wording import counted, listed, quoted
from pltool._engine.fairness.audit import Audit, Name
from pltool._engine.fairness.counts import GroupCounts, interval, spelled
from pltool._engine.fairness.delivery import constant_error
from pltool._engine.fairness.rules import Limit
from pltool._engine.theory import guarantee
from pltool._engine.theory.check import Check, Claim
from pltool._labs.fairness.study import Study

TINY_GROUP = 30

CAVEAT = (
    "The four-fifths rule is a screening heuristic, not a definition of fairness or a legal "
    "defence."
)

_RULE = Claim("rule", "The delivered decisions meet the rule on the training rows.", r"g_i \le 0")
_SPARSITY = Claim(
    "sparsity",
    "Shrinking keeps at most one model more than there are constraints.",
    r"\|p\|_0 \le m + 1",
)
_COUNTED = {"selection": "", "true_positive": "favourable ", "false_positive": "unfavourable "}


def percent(share: float, digits: int = 1) -> str:
    return f"{share:.{digits}%}" if np.isfinite(share) else "undefined"


def ratio_text(ratio: float) -> str:
    """Rounded down, so that a miss never reads as 0.800."""
    return f"{np.floor(1000 * ratio + 1e-9) / 1000:.3f}"


def message(study: Study) -> str:
    if study.is_trivial("shrunk"):
        if not study.delivery.meets:
            return f"{_triviality(study)} It also misses {study.rule} on the training rows."
        return f"{_triviality(study)} Nothing follows from its meeting {study.rule}."
    audit, rounds = study.audits[-1], study.delivery.candidates.rounds.tolist()
    meets = "meets" if study.delivery.meets else "misses"
    error = f"Its {audit.title.lower()} error is {percent(audit.error('shrunk'), 2)}"
    if rounds == [0]:
        subject = "The unconstrained model" + (" already" if study.delivery.meets else "")
    else:
        subject = f"A mixture of {len(rounds)} models" if rounds[1:] else "A single model"
        error += f", against {percent(audit.error('unconstrained'), 2)} without the rule"
    return f"{subject} {meets} {study.rule} on the training rows. {_ratios(study)} {error}."


def _ratios(study: Study) -> str:
    def found(audit: Audit, column: int) -> str:
        ratio = audit.ratio("shrunk", "selection", column)
        return f"{ratio_text(ratio[0]) if ratio else 'undefined'} on {audit.title.lower()} rows"

    columns = (
        f"by {quoted(grouping.column)} is {' and '.join(found(a, column) for a in study.audits)}"
        for column, grouping in enumerate(study.groupings)
    )
    return f"Lowest ÷ highest selection rate {'; '.join(columns)}."


def warnings(study: Study, name: Name = "shrunk") -> list[str]:
    """About the model of that name, as the one that is used."""
    found = _tiny_groups(study)
    if study.is_trivial(name):
        found.append(f"{_triviality(study, name)} Loosen the rule, or add rounds or columns.")
        if not study.training.broken(name):
            return found
    elif name == "shrunk" and study.constant_share >= 0.05:
        found.append(
            f"The mixture is partly trivial: {percent(study.constant_share)} of its decisions "
            "ignore the data. Loosen the rule, or play more rounds."
        )
    if study.training.broken(name):
        cause = (
            f"No single model met {study.rule}. Play more rounds, or let the mixture decide."
            if name == "best" and study.delivery.meets
            else f"No decisions were found that meet {study.rule}, so these are the nearest. "
            "Loosen the rule, merge small groups, or add rounds or columns."
        )
        found.append(f"{cause} Missed on training rows: {_misses(study, study.training, name)}")
    elif study.held_out and study.held_out.broken(name):
        misses = _misses(study, study.held_out, name)
        found.append(f"Met in training, missed on held-out rows: {misses}")
    if study.fit.history.ending != "completed":
        found.append(
            f"The model's weights overflowed after {counted(len(study.fit.tallies), 'round')}, and "
            "only the models before that were used. Try the logistic model."
        )
    return found


def _triviality(study: Study, name: Name = "shrunk") -> str:
    share = study.training.rates(name, "selection", 0)[-1]
    if min(share, 1 - share) < 1e-9:
        return f"The model is trivial: it {'accepts' if share > 0.5 else 'rejects'} everyone."
    return (
        f"The model is trivial: its training error is {percent(study.training.error(name))}, "
        f"and one decision for everyone gives {percent(constant_error(study.training.counter))}."
    )


def _tiny_groups(study: Study) -> list[str]:
    found, weighted = [], study.training.counter
    counter = GroupCounts(weighted.favourable, weighted.groups, weighted.groups_per_column)
    for column, grouping in enumerate(study.groupings):
        for measure in study.rule.measures:
            counts = counter.counts(measure, column)[:-1]
            if len(tiny := np.flatnonzero((counts > 0) & (counts < TINY_GROUP))):
                names = listed((grouping.names[i] for i in tiny), limit=len(tiny))
                found.append(
                    f"Tiny groups in {quoted(grouping.column)}, with under {TINY_GROUP} "
                    f"{_COUNTED[measure]}training rows: {names}. "
                    f"Their {spelled(measure)} rates are mostly chance. Merge them, or add rows."
                )
    return found


def _misses(study: Study, audit: Audit, name: Name) -> str:
    """Every group that is outside its band, the worst first."""
    worst: dict[Limit, Limit] = {}
    for limit in audit.broken(name):  # A group may fall short of several others.
        worst.setdefault(limit._replace(against=0), limit)
    return "; ".join(_miss(study, audit, name, limit) for limit in worst.values()) + "."


def _miss(study: Study, audit: Audit, name: Name, limit: Limit) -> str:
    rates = audit.rates(name, limit.measure, limit.column)
    edge = float(study.rule.band(rates[limit.against])[limit.side == "high"])
    text = (
        f"{study.group_name(limit)} has a {spelled(limit.measure)} rate of "
        f"{percent(rates[limit.group], 2)}, {'over' if limit.side == 'high' else 'under'} the "
        f"limit of {percent(edge, 2)}"
    )
    if audit is study.training:
        return text
    low, high = interval(rates, audit.counter.counts(limit.measure, limit.column))
    by_chance = low[limit.group] <= edge <= high[limit.group]
    return f"{text} ({'this may be chance' if by_chance else 'which is outside its 95% interval'})"


def checks(study: Study) -> list[Check]:
    fit = study.fit
    bounds = guarantee.MixtureGuarantee(fit.history.weights, fit.history.values)
    worst = study.training.violation("shrunk")
    kept, count = len(study.delivery.candidates.rounds), len(fit.constraints.limits)
    met = _RULE.compare(np.array([worst]), 0, {"g_i": worst})
    if study.is_trivial("shrunk") and study.delivery.meets:
        met = _RULE.not_applicable(
            "The model is hardly better than one decision for everyone, which meets every rule."
        )
    return [
        met,
        _SPARSITY.compare(np.array([kept]), count + 1, {r"\|p\|_0": kept, "m": count}),
        bounds.check_feasibility(rounding=1e-11),
        guarantee.OPTIMALITY.not_applicable(
            "θ sees each decision as a sigmoid, which is not an upper bound on it."
        ),
    ]
