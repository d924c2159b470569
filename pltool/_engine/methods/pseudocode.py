"""The statements that several methods share. Each method declares its own rule with them."""

from collections.abc import Mapping

from pltool._engine.core.pseudocode import Readings, Statement
from pltool._engine.methods.history import DescentHistory

PREVIOUS = {"θ⁻": "θ⁻ is the point before this one. At first it is the start itself."}
_STEPPED = {"θ′": "θ′ is where the step lands, before it is brought back."}
_GRADIENT = {"g": "g is the gradient: the direction in which f rises fastest, and how fast."}


def taking_gradient(run: DescentHistory, at: str = "θ") -> Statement:
    return Statement(
        f"g ← ∇f({at})",
        f"The oracle gives the gradient at {at}, which points straight uphill.",
        {**({"θ = {}": run.origins} if at == "θ" else {}), "g = {}": run.gradients},
        "g",
        _GRADIENT,
    )


def moving(
    run: DescentHistory,
    formula: str,
    meaning: str,
    numbers: Readings,
    where: Mapping[str, str] | None = None,
) -> Statement:
    """The last statement of a step."""
    return Statement(
        f"θ ← {formula}", meaning, {**numbers, "θ = {}": run.points[1:]}, "θ θ′ Π", where or {}
    )


def stepping(
    run: DescentHistory,
    formula: str,
    meaning: str,
    numbers: Readings,
    where: Mapping[str, str] | None = None,
    proximal: bool = True,
) -> list[Statement]:
    """A step and, unless it can do nothing, the projection or the soft threshold after it."""
    thresholds, free = proximal and run.splitting.weight, run.properties.unconstrained
    if free and not thresholds:
        return [moving(run, formula, meaning, numbers, where)]
    numbers, where = {**numbers, "θ′ = {}": run.unprojected}, {**(where or {}), **_STEPPED}
    back, why = "Π(θ′)", "If θ′ is outside the domain, the nearest point inside takes its place."
    if thresholds:
        back = "soft(θ′, ηc)" if free else "Π(soft(θ′, ηc))"
        why = "Each coordinate moves ηc towards 0, and stops there if it arrives."
        why += "" if free else " The result is projected onto the domain."
        where["c"] = "c is the weight of the ℓ1 penalty."
        where["soft"] = "The soft threshold moves each coordinate towards 0, and never past it."
    return [
        Statement(f"θ′ ← {formula}", meaning, numbers, "θ′", where),
        Statement(f"θ ← {back}", why, {"θ = {}": run.points[1:]}, "θ Π"),
    ]
