"""A claim, and the verdict of one run on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.constants import Constants
from pltool._engine.core.text import format_number

Verdict = Literal["holds", "violated", "not applicable", "inconclusive"]
Symbols = Mapping[str, Array | Integers | float]
"""By a part of a claim's LaTeX: its value, or a series with an entry for each one judged.

A key may go on to say what stands for the symbol, as in `\\beta = 1/\\eta`.
"""


@dataclass(frozen=True)
class Check:
    name: str
    claim: str
    latex: str
    verdict: Verdict
    reason: str
    values: Mapping[str, float] = field(default_factory=dict)
    """Of every symbol in `latex`, at the place that the reason names."""
    about_another: bool = False
    """Whether the claim is about a player or a schedule that is not in this run."""


@dataclass(frozen=True)
class Claim:
    name: str
    words: str
    latex: str

    def judged(
        self, verdict: Verdict, reason: str, values: Symbols | None = None, at: int = 0
    ) -> Check:
        picked = {
            symbol: float(np.asarray(value)[at] if np.ndim(value) else value)
            for symbol, value in (values or {}).items()
        }
        return Check(self.name, self.words, self.latex, verdict, reason, picked)

    def not_applicable(self, reason: str) -> Check:
        return self.judged("not applicable", reason)

    def about_another(self, reason: str) -> Check:
        return replace(self.not_applicable(reason), about_another=True)

    def compare(
        self,
        observed: Array | Integers,
        bound: Array | float,
        values: Symbols | None = None,
        *,
        assuming: Constants | None = None,
        rounding: float = 0.0,
        unit: str = "round",
        first: int = 1,
    ) -> Check:
        """Whether a series stayed under its bound, entry by entry.

        `rounding` is the floating-point error that the series may carry. Entries count from
        `first`, and those with no finite bound are not judged.
        """
        bounds = np.broadcast_to(bound, observed.shape)
        judged = np.flatnonzero(np.isfinite(bounds) & np.isfinite(observed))
        if len(judged) == 0:
            return self.judged("inconclusive", f"The bound is not finite in any {unit}.")
        excess = observed[judged] - bounds[judged]
        broken = judged[excess > rounding + 1e-9 * np.abs(bounds[judged])]
        tightness = excess / (np.abs(bounds[judged]) + rounding + 1e-300)
        index = broken[0] if len(broken) else judged[tightness.argmax()]
        place = f" in {unit} {index + first:,}" if len(observed) > 1 else ""
        seen, allowed = format_number(observed[index]), format_number(bounds[index])
        figures = f"{place}: {seen} against {allowed}."
        if len(broken):
            return self.judged("violated", f"Broken{figures}{_blame(assuming)}", values, index)
        if assuming and assuming.faults:
            return self.not_applicable(f"The bound was met, but not promised.{_blame(assuming)}")
        closest = "Closest" if place else "Observed"
        return self.judged("holds", f"{closest}{figures}{_caveat(assuming)}", values, index)


def _unproved(constants: Constants) -> str:
    named = {"μ": constants.mu, "β": constants.beta}
    return " and ".join(
        f"the {constant.origin} {symbol}"
        for symbol, constant in named.items()
        if constant.origin != "proved"
    )


def _blame(constants: Constants | None) -> str:
    if constants is None or constants.proved:
        return ""
    return " " + (" ".join(constants.faults) or f"Suspect {_unproved(constants)}.")


def _caveat(constants: Constants | None) -> str:
    return "" if constants is None or constants.proved else f" It rests on {_unproved(constants)}."
