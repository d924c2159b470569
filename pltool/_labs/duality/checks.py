"""The theorems of duality, set against what was computed."""

from dataclasses import replace

import numpy as np

from pltool._engine.duality.findings import Findings
from pltool._engine.theory import duality as claims
from pltool._engine.theory.check import Check, Claim, Symbols
from pltool._labs.duality.words import Words
from pltool._scene import format_number

_TOLERANCE = 1e-5
_MAXIMIZING = {
    claims.WEAK: r"q(\lambda) \ge p^*",
    claims.STRONG: r"\min_\lambda q(\lambda) = p^*",
    claims.SENSITIVITY: r"p^*(u) \le q(\lambda) + \lambda u",
}


def duality_checks(found: Findings) -> list[Check]:
    words, checks = Words(found), []
    for claim, judge in zip(_MAXIMIZING, (_weak, _strong, _sensitivity), strict=True):
        shown = replace(claim, latex=words.either(claim.latex, _MAXIMIZING[claim]))
        if found.focus is None or found.primal.point is None:
            reason = "There is no constraint." if found.focus is None else "There is no optimum."
            checks.append(shown.not_applicable(reason))
        else:
            checks.append(judge(shown, words))
    return checks


def _judged(claim: Claim, excess: float, size: float, evidence: str, values: Symbols) -> Check:
    """These are theorems, and the curves come from searches, so a breach is a search's miss."""
    if excess <= _TOLERANCE * max(1, abs(size)):
        return claim.judged("holds", evidence, values)
    return claim.judged("inconclusive", f"{evidence} So a search has missed an optimum.", values)


def _weak(claim: Claim, words: Words) -> Check:
    found = words.found
    assert found.focus
    values, optimum = found.focus.sweep.values, found.primal.value
    evidence = (
        f"Of the {len(values)} values of q that are drawn, the best is "
        f"{words.value(values.max())}, against {words.value(optimum)}."
    )
    symbols = {r"q(\lambda)": words.sign * values.max(), "p^*": words.sign * optimum}
    return _judged(claim, values.max() - optimum, optimum, evidence, symbols)


def _strong(claim: Claim, words: Words) -> Check:
    found = words.found
    if not (found.convex and found.slater.holds):
        if found.convex:
            lack = "Slater's condition " + (
                "fails." if found.slater.holds is False else "is undecided."
            )
        else:
            lack = f"The problem is not {'known to be ' if found.convex is None else ''}convex."
        return claim.not_applicable(lack + (" Even so, there is no gap." if found.gap == 0 else ""))
    if found.searched_dual == -np.inf or np.isnan(found.searched_dual):
        return claim.judged("inconclusive", "Rounding the multipliers makes q infinite.")
    optimum = found.primal.value
    evidence = (
        f"A search of the Lagrangian at the best multipliers gives "
        f"{words.value(found.searched_dual)}, against {words.value(optimum)}."
    )
    best = claim.latex.partition(" = ")[0]
    symbols = {best: words.sign * found.searched_dual, "p^*": words.sign * optimum}
    return _judged(claim, abs(found.searched_dual - optimum), optimum, evidence, symbols)


def _sensitivity(claim: Claim, words: Words) -> Check:
    found, held = words.found, words.found.held
    assert found.focus
    levels, optima = found.focus.optimal_values.T
    if not (np.isfinite(held.value) and np.isfinite(optima).any()):
        return claim.not_applicable("At the held multipliers q is infinite, and bounds nothing.")
    bounds = held.value - held.multipliers[found.focus.index] * levels
    at = np.nanargmax(bounds - optima)
    evidence = (
        f"Closest at u = {format_number(levels[at])}: {words.value(optima[at])} against "
        f"{words.value(bounds[at])}."
    )
    symbols = {
        "p^*(u)": words.sign * optima[at],
        r"q(\lambda)": words.sign * held.value,
        r"\lambda": held.multipliers[found.focus.index],
        "u": levels[at],
    }
    return _judged(claim, bounds[at] - optima[at], optima[at], evidence, symbols)
