"""The prover's findings on a typed function's classes, each with its reason in words."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.text import format_number, format_point
from pltool._engine.objectives.membership import (
    CONVEX,
    PL,
    STAR_CONVEX,
    STRONGLY_CONVEX,
    Membership,
)
from pltool._engine.objectives.properties import FunctionProperties
from pltool._engine.proof.classes import Finding
from pltool._engine.proof.function import FunctionProof

_PROOFS = {
    STRONGLY_CONVEX: "Its curvature is at least {} in every direction.",
    CONVEX: "It curves downwards nowhere, so it lies under every chord.",
    STAR_CONVEX: "It lies under every chord from the minimizer.",
    PL: "The ratio never falls below {}.",
}


def proved_classes(properties: FunctionProperties, proof: FunctionProof) -> list[Membership]:
    beta = properties.own.beta.value
    findings = {
        STRONGLY_CONVEX: proof.strongly_convex,
        CONVEX: proof.convex,
        STAR_CONVEX: proof.star_convex(beta),
        PL: proof.pl(beta),
    }
    return [_membership(properties, proof, name, found) for name, found in findings.items()]


def _membership(
    properties: FunctionProperties, proof: FunctionProof, name: str, found: Finding
) -> Membership:
    if found.answer is None:
        return Membership(name, None, "estimated", _what_was_tried(properties, proof, name))
    if found.answer:
        return Membership(name, True, "proved", _PROOFS[name].format(format_number(found.value)))
    witness = _witness(properties, proof, name, found)
    return Membership(name, False, "proved", _refutation(properties, name, found), witness)


def _witness(
    properties: FunctionProperties, proof: FunctionProof, name: str, found: Finding
) -> Array:
    """Where a refutation is a limit, a point that is far along the way to it."""
    points = found.points
    match found.evidence:
        case "no minimum":
            return proof.minimum.path.points[-1:] if proof.minimum.path else points
        case "stationary point" if name == STAR_CONVEX:
            return np.stack([properties.minimizer, points[0]])
        case "flat point":
            return points[:1]
        case "flat ray" | "shallow ray":
            return points[:1] + 1e4 * (1 + np.abs(points[0]).max()) * (points[1] - points[0])
        case "flat minimum":
            nearer = points[0] + np.geomspace(1e-6, 1, 13)[:, None] * (points[1] - points[0])
            visible = properties.gaps(nearer) > 1e-12 * abs(properties.minimum)
            return nearer[[visible.argmax()]]
    return points


def _what_was_tried(properties: FunctionProperties, proof: FunctionProof, name: str) -> str:
    if not proof.is_defined:
        return "The formula is not known to be defined all over the domain. Choose one where it is."
    if name == STAR_CONVEX and proof.convex.answer:
        return "It is convex, so it is star-convex if it has a minimizer. None is proved to exist."
    if not properties.bounded:
        help_ = "A bounded domain may settle it."
    elif len(properties.start) > 3:
        help_ = "Fewer variables, or a smaller domain, may settle it."
    else:
        help_ = "A smaller domain may settle it, unless a kink or a curve of minimizers is why."
    return (
        f"Neither its structure nor a search of boxes proved it, and no witness was found. {help_}"
    )


def _refutation(properties: FunctionProperties, name: str, found: Finding) -> str:
    if found.evidence == "no minimum":
        return "It has no minimum."
    points, value = found.points, properties.objective.value
    place = format_point(points[0])
    if found.evidence == "stationary point":
        gap = format_number(float(properties.gaps(points[0])))
        return f"A step makes no progress at {place}, where the gap is still {gap}."
    if found.evidence == "chord":
        if name == STRONGLY_CONVEX:
            return "It is not even convex."
        shares = np.linspace(0, 1, 11)[:, None]
        heights = value(points[0] + shares * (points[1] - points[0]))
        rise = format_number(float((heights - np.linspace(heights[0], heights[-1], 11)).max()), 3)
        origin = f"the minimizer {place}" if name == STAR_CONVEX else place
        return f"It rises {rise} above the chord from {origin} to {format_point(points[1])}."
    move = points[1] - points[0]
    direction = f"in the direction {format_point(move / (np.abs(move).max() or 1), 3)}"
    return {
        "flat point": f"Its curvature is 0 at {place}, {direction}.",
        "flat ray": f"Its curvature tends to 0 as θ goes far {direction}.",
        "flat minimum": f"The ratio tends to 0 on the way to the minimum at {place}.",
        "shallow ray": f"The ratio tends to 0 as θ goes far {direction}.",
    }[found.evidence]
