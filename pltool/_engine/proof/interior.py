"""The assumptions of convex duality: convex constraints, and a point with room inside them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pltool._engine.core.arrays import Array
from pltool._engine.proof.algebra import degree
from pltool._engine.proof.convexity import defined_on_a_convex_set, is_convex
from pltool._engine.proof.enclosure import enclose
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import prove_minimum
from pltool._engine.proof.terms import Term, variable


def is_convex_problem(model: Model) -> bool:
    """Proved, within the bounds that its constraints set on single variables."""
    return (
        all(degree(row) <= 1 for row in model.equalities)
        and all(is_convex(row, model.box) for row in (model.objective, *model.general))
        and defined_on_a_convex_set(model, model.box)
    )


class Room(NamedTuple):
    exists: bool | None
    point: Array | None = None


def prove_room(model: Model, strict: Sequence[Term]) -> Room:
    """Whether some point meets the constraints, with these terms strictly below 0."""
    if any(enclose(row, model.box).low >= 0 for row in strict):
        return Room(False)
    slack = variable(model.dimension)
    rows = [row for row in model.inequalities if row not in strict]
    rows += [-slack - 1, *(row - slack for row in strict)]
    proof = prove_minimum(
        replace(model, dimension=model.dimension + 1, objective=slack, inequalities=tuple(rows))
    )
    if proof.witness and proof.upper < 0:
        return Room(True, proof.witness.point[:-1])
    return Room(False if proof.lower >= 0 else None)
