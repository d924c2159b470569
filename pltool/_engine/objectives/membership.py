"""The classes of functions, and the answer to whether one function is in one of them."""

from dataclasses import dataclass, field

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.constants import Origin

STRONGLY_CONVEX, CONVEX, STAR_CONVEX, PL, KL = (
    "strongly convex",
    "convex",
    "star-convex",
    "PL",
    "Kurdyka–Łojasiewicz",
)


@dataclass(frozen=True)
class Membership:
    name: str
    member: bool | None
    """None if it is undecided."""
    origin: Origin
    reason: str
    witness: Array = field(default_factory=lambda: np.empty(0))
    """For a "no": one point, or the two ends of a chord."""

    @property
    def answer(self) -> str:
        return {True: "yes", False: "no", None: "undecided"}[self.member]
