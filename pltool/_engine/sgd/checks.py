"""Judging many runs of SGD by their schedule's bound, and minibatches by their variance."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.sgd.ensemble import Ensemble
from pltool._engine.sgd.runs import BatchVariances
from pltool._engine.sgd.schedules import SCHEDULES, Schedule
from pltool._engine.theory import stochastic as claims
from pltool._engine.theory.check import Check, Symbols


def check_bounds(schedule: Schedule, ensemble: Ensemble) -> list[Check]:
    """The schedule's own claims, then those of the others."""
    checks, rounding = [], schedule.setting.properties.rounding
    for claim, series in schedule.claims.items():
        if schedule.bound is None:
            checks.append(claim.not_applicable(schedule.obstacle))
        else:
            mean, bound = getattr(ensemble, series), schedule.bound[: len(ensemble.points)]
            checks.append(mean.judge(claim, bound, schedule.symbols, schedule.assumed, rounding))
    return checks + [
        claim.about_another(f"It is for the schedule {name}.")
        for name, other in SCHEDULES.items()
        for claim in other.claims
        if claim not in schedule.claims
    ]


def check_batches(batches: Sequence[BatchVariances]) -> Check:
    agrees, worst = True, 0.0
    for each in batches:
        errors = np.abs(each.measured.value - each.formula)
        # Squared errors are skewed, so their mean strays a little farther than a normal one.
        allowance = 1.5 * each.measured.beyond_chance + 1e-12 * each.formula[0]
        agrees &= bool(np.all(errors <= allowance))
        worst = max(worst, float((errors[:-1] / each.formula[:-1]).max()))
    rows = len(batches[0].formula)
    names = {True: r"V_\text{with}", False: r"V_\text{without}"}
    values: Symbols = {
        **{names[each.replace]: each.measured.value for each in batches},
        r"\sigma^2": batches[0].formula[0],
        "n": rows,
        "b": np.arange(1, rows + 1),
    }
    return claims.BATCH.judged(
        "holds" if agrees else "violated",
        f"Over {batches[0].measured.runs:,} batches of each size at the start, the largest "
        f"difference is {worst:.1%}, which is {'within' if agrees else 'beyond'} sampling error.",
        values,
        at=(rows - 1) // 2,
    )
