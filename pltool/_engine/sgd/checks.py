"""Judging many runs of SGD by their schedule's bound."""

from pltool._engine.sgd.ensemble import Ensemble
from pltool._engine.sgd.schedules import SCHEDULES, Schedule
from pltool._engine.theory.check import Check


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
