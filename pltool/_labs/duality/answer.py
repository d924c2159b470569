"""The answer in plain words: the optimum, the gap, and what the constraints cost."""

import numpy as np

from pltool._engine.core.text import format_formula
from pltool._engine.duality.findings import Findings
from pltool._labs.common.proof import unattained_sentence, where_defined
from pltool._labs.duality.words import Words
from pltool._scene import format_number

_MOST_PRICES = 3


def answer(found: Findings) -> str:
    words = Words(found)
    if not found.links:
        return f"{_optimum(words)} With no constraint there is nothing to price. Add one."
    return " ".join(
        filter(None, [_optimum(words), _own_multipliers(words), _gap(words), _prices(words)])
    )


def _optimum(words: Words) -> str:
    primal, extremum = words.found.primal, words.found.problem.goal.extremum
    if primal.point is not None:
        place = f"{words.value(primal.value)}, at {words.point(primal.point)}"
        if primal.proved and primal.proof and not primal.proof.attained:
            return unattained_sentence(primal.proof, primal.value, words.sign)
        if primal.proved:
            return f"The {extremum} is {place}."
        return f"The best value found is {place}. It is not proved to be the {extremum}."
    if primal.value > 0:
        if primal.proved:
            return f"No point meets all the constraints{where_defined(primal.proof)}."
        return "No point was found that meets all the constraints, though one may exist."
    moves = words.either("falls", "rises")
    if primal.proof and primal.proof.path:
        return (
            f"There is no {extremum}: the objective {moves} without limit along "
            f"{words.path(primal.proof.path.formulas)} as s grows."
        )
    return f"There seems to be no {extremum}: the objective {moves} as far as a search followed it."


def _own_multipliers(words: Words) -> str:
    """With a gap, the multipliers that a homework asks for are not the dual's."""
    found, kkt = words.found, words.found.kkt
    if kkt is None and found.others:
        other, value = found.others[0]
        return (
            f"Yet {words.point(other.point)} meets the KKT conditions, with "
            f"{words.kkt_multipliers(other)} and the value {words.value(value)}."
        )
    if kkt is None or found.gap == 0:
        return ""
    if not kkt.stationary:
        return "No multipliers meet the KKT conditions there." if found.missing else ""
    return f"It meets the KKT conditions with {words.kkt_multipliers(kkt)}."


def _gap(words: Words) -> str:
    found, dual = words.found, words.found.dual
    if dual.value == -np.inf:
        text = f"The dual function is {words.infinity} for all multipliers, so it gives no bound"
    elif dual.value == np.inf:
        text = (
            f"The dual function {words.either('rises', 'falls')} without limit as the prices grow"
        )
    elif found.gap == 0 and dual.multipliers is None:
        text = (
            "The dual function comes ever closer to that value and never reaches it, so there is "
            "no gap, and no best multiplier either"
        )
    elif dual.multipliers is None:
        text = f"The dual function tends to {words.value(dual.value)} as the prices grow"
    elif found.gap == 0:
        text = (
            f"The dual function reaches that value at {words.multipliers(dual.multipliers)}, so "
            "there is no gap"
        )
    else:
        text = (
            f"The dual function gets only to {words.value(dual.value)}, at "
            f"{words.multipliers(dual.multipliers)}"
        )
    if 0 < found.gap < np.inf:
        text += f", which leaves a gap of {format_number(found.gap, 6)}"
    return f"{text}." if dual.proved else f"As far as a search can tell, t{text[1:]}."


def _prices(words: Words) -> str:
    found = words.found
    if not (found.kkt and found.kkt.stationary):
        return ""
    rates = [(link, found.price(link)) for link in found.links if link not in found.signs]
    parts = [
        f"{'rises' if rate > 0 else 'falls'} by {format_number(abs(rate), 6)} for each unit added "
        f"to the right side of “{format_formula(link.text)}”"
        for link, rate in rates
        if abs(rate) > 0
    ]
    if len(parts) > _MOST_PRICES:
        return f"{len(parts)} constraints have a price."
    if not parts:
        return "" if found.kkt.active.any() else "No constraint binds, so none has a price."
    return f"At the margin, the {found.problem.goal.extremum} {', and '.join(parts)}."
