"""Trading kinks for variables: |a| becomes t, with a ≤ t and −a ≤ t.

The optimum is the same wherever a larger t can only hurt, and local search handles the result.
"""

from pltool._engine.proof.model import Model
from pltool._engine.proof.terms import ZERO, Term, summands, total, variable

_MOST_KINKS = 60


def epigraph(model: Model) -> Model | None:
    """The new variables come last. None if there are no such kinks, or too many."""
    names: dict[Term, Term] = {}
    rows: list[Term] = []

    def lifted(term: Term) -> Term:
        pairs, constant = summands(term)
        return total(
            ((named(part) if share > 0 else part, share) for part, share in pairs), constant
        )

    def named(part: Term) -> Term:
        if part.kind not in ("abs", "max") or not part.variables:
            return part
        if part not in names:
            names[part] = variable(model.dimension + len(names))
            # The 0 adds nothing to the problem, but gives t a bound that intervals can use.
            sides = part.parts if part.kind == "max" else (part.parts[0], -part.parts[0], ZERO)
            rows.extend([lifted(side) - names[part] for side in sides])
        return names[part]

    objective, inequalities = lifted(model.objective), [lifted(row) for row in model.inequalities]
    if not 0 < len(names) <= _MOST_KINKS:
        return None
    size = model.dimension + len(names)
    return Model(size, objective, (*inequalities, *rows), model.equalities, model.guards)
