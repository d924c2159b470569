"""Which classes the function belongs to on its domain, with a witness for each that it does not."""

from dataclasses import dataclass, field

import numpy as np

from pltool._engine.arrays import Array, norm
from pltool._engine.constants import Origin
from pltool._engine.estimate import centrality
from pltool._engine.objectives.star import Star
from pltool._engine.objectives.survey import Survey
from pltool._labs.landscape.ratio import Ratio
from pltool._labs.space import written
from pltool._scene import figure

STRONGLY_CONVEX, CONVEX, STAR_CONVEX, PL, KL = (
    "strongly convex",
    "convex",
    "star-convex",
    "PL",
    "Kurdyka–Łojasiewicz",
)
_DEFINABLE = "Every definable function is. That is local, so descent may still stall."


@dataclass(frozen=True)
class Membership:
    name: str
    member: bool | None
    """None if it is not known."""
    origin: Origin
    reason: str
    witness: Array = field(default_factory=lambda: np.empty(0))
    """For a "no": one point, or the two ends of a chord."""

    @property
    def answer(self) -> str:
        return {True: "yes", False: "no", None: "unknown"}[self.member]


def classify(ratio: Ratio) -> list[Membership]:
    survey = ratio.survey
    classes = [*_by_curvature(survey), _star_convex(survey), _pl(ratio), _kl(ratio)]
    if np.isfinite(survey.objective.value(survey.placement.samples)).all():
        return classes
    reason = "The function is undefined on part of the domain."
    return [Membership(each.name, None, "estimated", reason) for each in classes]


def _by_curvature(survey: Survey) -> list[Membership]:
    least, origin = survey.convexity.value, survey.convexity.origin
    convex = Membership(CONVEX, True, origin, "It lies under every chord.")
    if least > 0:
        reason = f"Its curvature is at least {figure(least, 3)} in every direction."
        return [Membership(STRONGLY_CONVEX, True, origin, reason), convex]
    ends = (survey.far_chord if least < 0 <= survey.chord.curvature else survey.chord).ends
    chord = f"the chord from {written(ends[0], 3)} to {written(ends[1], 3)}"
    if least == 0:
        bend = survey.chord.curvature
        flat = bend < 1e-5 * survey.own.beta.value
        reason = (
            f"Its curvature falls to 0 along {chord}."
            if flat
            else f"Its curvature is down to {figure(bend, 2)} along {chord}, and has no floor."
        )
        return [Membership(STRONGLY_CONVEX, False, "estimated", reason, ends), convex]
    rise = float(survey.objective.value(ends.mean(axis=0)) - survey.objective.value(ends).mean())
    return [
        Membership(STRONGLY_CONVEX, False, "proved", "It is not even convex.", ends),
        Membership(CONVEX, False, "proved", f"It rises {figure(rise, 3)} above {chord}.", ends),
    ]


def _star_convex(survey: Survey) -> Membership:
    if survey.no_minimum:
        return Membership(STAR_CONVEX, None, "estimated", survey.no_minimum)
    if not survey.not_convex:
        return Membership(STAR_CONVEX, True, survey.convexity.origin, "Every convex function is.")
    centre, points = survey.minimizer, survey.placement.samples
    shares = np.array([0.1, 0.3, 0.5, 0.7, 0.9])[:, None]
    gaps = survey.gaps(points)
    rises = survey.gaps(centre + shares[..., None] * (points - centre)) - shares * gaps
    rises = np.nan_to_num(rises - 1e-9 * gaps, posinf=0).max(axis=0)
    if rises.max() <= survey.rounding:
        proved = isinstance(survey.objective, Star) and survey.placement.holds_origin
        reason = "It lies under every chord from the minimizer."
        return Membership(STAR_CONVEX, True, "proved" if proved else "estimated", reason)
    plainest = np.argmax((rises - survey.rounding) * centrality(points, points))
    end = points[plainest]
    reason = (
        f"It rises {figure(rises[plainest], 3)} above the chord from the minimizer "
        f"{written(centre, 3)} to {written(end, 3)}."
    )
    # The chord settles it for this minimizer, and there may be others.
    return Membership(STAR_CONVEX, False, "estimated", reason, np.stack([centre, end]))


def _pl(ratio: Ratio) -> Membership:
    survey, mu = ratio.survey, ratio.survey.own.mu
    if survey.no_minimum:
        return Membership(PL, None, "estimated", survey.no_minimum)
    if mu.value > 0:
        return Membership(PL, True, mu.origin, f"The ratio never falls below {figure(mu.value)}.")
    point = ratio.worst_point
    place, gap = written(point, 3), float(survey.gaps(point))
    if np.isnan(ratio.worst):
        return Membership(PL, True, "estimated", "It is constant, so there is no gap to close.")
    if _is_near_minimum(ratio):
        reason = "The ratio falls to 0 on the way to the minimum."
    elif ratio.worst < 1e-6 * survey.own.beta.value:
        reason = f"A step makes no progress at {place}, where the gap is still {figure(gap, 3)}."
    else:
        reason = f"The ratio is {figure(ratio.worst, 2)} at {place}, and keeps falling farther out."
    return Membership(PL, False, mu.origin, reason, point[None])


def _is_near_minimum(ratio: Ratio) -> bool:
    gaps = ratio.survey.gaps(ratio.survey.placement.samples)
    return bool(ratio.survey.gaps(ratio.worst_point) < 1e-6 * np.nanmedian(gaps))


def _kl(ratio: Ratio) -> Membership:
    """The property is local: near each point, some function of f − f(point) has slope 1 or more.

    Every function that is definable on bounded sets has it, so no finite witness refutes it.
    """
    survey = ratio.survey
    if not survey.objective.is_definable:
        reason = "The formula may oscillate infinitely often near a point."
        return Membership(KL, None, "estimated", reason)
    if survey.own.mu.value > 0:
        return Membership(KL, True, "proved", "PL is its case with exponent ½.")
    if survey.no_minimum or not _is_near_minimum(ratio):
        return Membership(KL, True, "proved", _DEFINABLE)
    towards = ratio.worst_point - survey.minimizer
    points = survey.domain.project(survey.minimizer + np.array([[2.0], [4.0]]) * towards)
    slopes, gaps = norm(survey.objective.gradient(points)), survey.gaps(points)
    exponent = float(np.log(slopes[1] / slopes[0]) / np.log(gaps[1] / gaps[0]))
    reason = f"Near the minimum ‖∇f‖ grows like gap to the power {exponent:.2f}, where PL needs ½."
    return Membership(KL, True, "proved", reason if np.isfinite(exponent) else _DEFINABLE)
