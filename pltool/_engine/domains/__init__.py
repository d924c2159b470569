"""The sets that θ lives in."""

from pltool._engine.domains.ball import Ball
from pltool._engine.domains.base import Bounds, Domain
from pltool._engine.domains.box import Box
from pltool._engine.domains.half_space import HalfSpace
from pltool._engine.domains.l1_ball import L1Ball
from pltool._engine.domains.monotone_cone import MonotoneCone
from pltool._engine.domains.polygon import Polygon
from pltool._engine.domains.simplex import Simplex
from pltool._engine.domains.whole_space import WholeSpace

AnyDomain = Box | Ball | HalfSpace | Polygon | Simplex | L1Ball | MonotoneCone | WholeSpace

__all__ = [
    "AnyDomain",
    "Ball",
    "Bounds",
    "Box",
    "Domain",
    "HalfSpace",
    "L1Ball",
    "MonotoneCone",
    "Polygon",
    "Simplex",
    "WholeSpace",
]
