"""A round of `track`, as it is shown beside the picture."""

from dataclasses import replace

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.pseudocode import Readings, Statement
from pltool._engine.core.text import format_number
from pltool._engine.tracking.stopping import Stop
from pltool._engine.tracking.tracker import STEPS_WITHOUT_BUDGET


def tracker_code(
    function: str,
    stop: Stop,
    epsilon: float,
    budgets: Array,
    drifts: Array,
    kappa: float | None,
    found: Readings,
) -> list[Statement]:
    """`function` is the symbol of the round's loss, and `found` what its steps came to."""
    unbudgeted = np.isnan(budgets)
    cold = np.r_[True, unbudgeted[:-1]]
    fixed = Statement(
        f"τₜ ← {STEPS_WITHOUT_BUDGET}",
        "No PL constant is known here, so the theorem gives no budget, and θ takes a fixed number "
        "of steps.",
    )
    first = Statement(
        "τₜ ← ⌈κ ln(gap₀/ε)⌉",
        "θ starts cold, so its budget must cover gap₀, a bound on the whole gap where it stands.",
        {"κ = {}": kappa, "τₜ = {}": budgets},
    )
    budget = Statement(
        "τₜ ← ⌈κ ln(1 + 2Cₜ/ε)⌉",
        f"{function} has changed by at most Cₜ, so τₜ steps are sure to bring the gap back to ε.",
        {"κ = {}": kappa, "Cₜ = {}": drifts, "τₜ = {}": budgets},
        sets="τₜ",
        cases=[(unbudgeted, fixed), (cold, first)],
    )
    step = f"θ ← Π(θ − ∇{function}(θ)/β)"
    steps = Statement(
        f"repeat τₜ times:\n{step}",
        f"θ goes on from where it stood, and takes all τₜ steps downhill on {function}.",
        found,
        sets="θ gap calls",
    )
    if stop == "certificate":
        steps = replace(
            steps,
            code="repeat up to τₜ times, until the gap is certified ≤ "
            f"ε\N{NBSP}=\N{NBSP}{format_number(epsilon, 3)}:\n{step}",
            meaning=f"θ goes on from where it stood, downhill on {function}, and stops as soon as "
            "a gradient proves that it is within ε of the minimum.",
            cases=[(unbudgeted, steps)],
        )
    return [budget, steps]
