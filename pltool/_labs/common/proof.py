"""A proof of an optimum: in the summary, in a sentence, and played as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pltool._engine.core.arrays import Integers, as_vector
from pltool._engine.core.text import format_number, listed
from pltool._engine.problems import Problem
from pltool._engine.proof.branching import Pass
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.minimizer import passes_on
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import Proof
from pltool._engine.solution.proved import MissingMultipliers
from pltool._labs.common.plane import Plane
from pltool._scene import Axis, Boxes, Explanation, LessonStep, Mark, Moving, Trail, View

MOST_VARIABLES_SHOWN = 4

Panels = Mapping[str, Sequence[View]]

_BOXES = Explanation(
    "Descent can only find a low point, so this search proves that no lower one exists. It "
    "cuts the region into boxes, and bounds the function on each by interval arithmetic. A box "
    "that cannot hold anything better is ruled out, and the coloured ones are still open.",
    LessonStep("pl", 5, "What PL rules out"),
)
_BOUNDS = Explanation(
    "The solid curve is the best value found so far, and the dashed one is a bound that no "
    "point can beat. Each pass of the search splits the open boxes, and tightens the bound. "
    "Where the two meet, the optimum is proved.",
    LessonStep("prices", 3, "Every price gives a floor"),
    "the value is",
)


def _bounds(proof: Proof, upper: float, sign: int) -> tuple[float, float]:
    lower = min(proof.lower, upper)
    return (lower + 0.0, upper + 0.0) if sign > 0 else (0.0 - upper, 0.0 - lower)


def proof_summary(proof: Proof, upper: float, sign: int = 1) -> dict[str, Any]:
    """`upper` is g_0 at the best point known, and `sign` turns g_0 into the user's objective."""
    low, high = (each if np.isfinite(each) else None for each in _bounds(proof, upper, sign))
    path = list(proof.path.formulas) if proof.path else None
    return {
        "result": proof.result,
        "lower": low,
        "upper": high,
        "boxes": proof.boxes,
        "path": path,
    }


def proof_sentence(proof: Proof, upper: float, sign: int = 1) -> str:
    extremum = "minimum" if sign > 0 else "maximum"
    how = f"Ruling out {_boxes(proof)}" if proof.boxes else "Interval arithmetic"
    how = "A dual bound, from convexity," if proof.method == "convexity" else how
    if proof.path:
        trend = "falls" if sign > 0 else "rises"
        return (
            f"There is no {extremum}: the objective {trend} without limit {proof.path.description}."
        )
    if proof.result == "infeasible":
        return f"{how} proves that no point is feasible{where_defined(proof)}."
    if proof.result == "unknown":
        known = _what_is_known(proof, upper, sign)
        return f"The global {extremum} is undecided after {_boxes(proof)}. {known} {_help(proof)}"
    low, high = (format_number(each, 9) for each in _bounds(proof, upper, sign))
    value = low if low == high else f"between {low} and {high}"
    if proof.attained:
        return f"{how} proves that the global {extremum} is {value}."
    return f"{how} proves that the {_limit(sign)} is {value}. No point is proved to attain it."


def unattained_sentence(proof: Proof, upper: float, sign: int) -> str:
    """For an optimum that may only be approached."""
    value = format_number(0.0 if proof.lower <= 0 <= upper else sign * upper, 6)
    return f"The {_limit(sign)} is {value}, and no point is proved to attain it."


def where_defined(proof: Proof | None) -> str:
    return " where the formulas are defined" if proof and proof.singular else ""


def _limit(sign: int) -> str:
    return "infimum" if sign > 0 else "supremum"


def _boxes(proof: Proof) -> str:
    return f"{proof.boxes:,} box{'' if proof.boxes == 1 else 'es'}"


def _what_is_known(proof: Proof, upper: float, sign: int) -> str:
    beyond = "below" if sign > 0 else "above"
    bound = format_number(sign * proof.lower + 0.0, 9)
    if proof.witness is None:
        floor = f", and none that is has a value {beyond} {bound}" if proof.lower > -np.inf else ""
        return f"No point is proved to be exactly feasible{floor}."
    if proof.lower == -np.inf:
        return f"The objective may be unbounded {beyond}."
    low, high = (format_number(each, 9) for each in _bounds(proof, min(upper, proof.upper), sign))
    return f"The optimal value lies between {low} and {high}."


def _help(proof: Proof) -> str:
    if proof.singular:
        return "A domain that keeps away from where the formula is undefined may settle it."
    if not proof.bounded:
        return "The search could not be confined, so a bounded domain would help."
    if proof.witness is None:
        return "Looser constraints, or a smaller domain, may settle it."
    fewer = ", or fewer variables," if len(proof.witness.point) > 2 else ""
    return f"A smaller domain{fewer} may settle it."


def multipliers_sentence(problem: Problem, missing: MissingMultipliers) -> str:
    places = [
        str(number)
        for number, rows in enumerate(problem.rows(), start=1)
        if any(rows.start <= row < rows.stop for row in missing.rows)
    ]
    named = f"constraint{'s' if len(places) > 1 else ''} {listed(places)}"
    if missing.failure == "vanishing gradient":
        cause = f"the gradient of {named} is 0 there"
    else:
        cause = (
            f"the active gradients, of {named}, are linearly dependent there and leave no "
            "direction that points inside"
        )
    return (
        f"No multipliers exist at the optimum: {cause}, so the constraint qualification fails, and "
        "the objective's gradient is no combination of the constraints' own."
    )


def proof_views(
    model: Model, proof: Proof, plane: Plane, ground: View, ticks: int, sign: int = 1
) -> dict[str, list[View]]:
    """Boxes closing in over `ground`, and the two bounds meeting, both spread along the clock."""
    if proof.path or model.dimension > MOST_VARIABLES_SHOWN:
        return {}
    passes = passes_on(model, *map(as_vector, plane.bounds))
    if not passes:
        return {}
    stage = np.minimum(np.linspace(0, 1.15, ticks) * len(passes), len(passes) - 1) // 1
    whole = np.all((model.box.low >= plane.bounds[0]) & (model.box.high <= plane.bounds[1]))
    title = "The proof" if whole else "The proof, here"

    def boxes(each_stage: Sequence[Interval], color: str, lasting: bool) -> Mark:
        joined = Interval.join(each_stage)
        corners = np.stack([plane.flat(joined.low), plane.flat(joined.high)], axis=-1)
        corners = corners.reshape(len(joined), 2 * len(plane.axes))
        if plane.dimension == 1:
            corners = np.c_[corners, np.tile([ground.y.low, ground.y.high], (len(joined), 1))]
        stages = np.repeat(np.arange(len(each_stage)), list(map(len, each_stage)))
        return Boxes(corners, stages, Moving(stage), color, lasting)

    marks = [
        *ground.marks,
        boxes([each.ruled_out for each in passes], "ink", True),
        boxes([each.open[:400] for each in passes], "theta", False),
    ]
    closing = replace(
        ground, title=f"{title}: boxes not yet ruled out", marks=marks, explanation=_BOXES
    )
    return {"proof": [closing], "proof_bounds": [_bounds_view(passes, stage.astype(int), sign)]}


def with_proof(panels: Panels, proof: Panels) -> Panels:
    """The boxes are also a view of the main panel, where they are large enough to follow."""
    if not proof:
        return panels
    run, *others = panels["theta"]
    views = [
        replace(run, name=run.name or "Run"),
        *others,
        replace(proof["proof"][0], name="Proof"),
    ]
    return {**panels, "theta": views, **proof}


def _bounds_view(passes: Sequence[Pass], stage: Integers, sign: int) -> View:
    proved, found = sign * np.array([(each.lower, each.goal) for each in passes]).T
    marks = [
        Trail(proved[stage], "theory", "proved bound", x=stage, dash="dashed"),
        Trail(found[stage], "theta", "best found", x=stage),
    ]
    # The first bounds are so loose that they would flatten the rest.
    y = Axis.around("", proved[len(passes) // 4 :], found)
    x = Axis("pass", 0, len(passes) - 1)
    return View("The two bounds meet", marks, y, x, readout=True, explanation=_BOUNDS)
