"""The sets that θ lives in."""

from pltool._engine.domains.ball import Ball
from pltool._engine.domains.base import Bounds, Domain
from pltool._engine.domains.box import Box
from pltool._engine.domains.simplex import Simplex
from pltool._engine.domains.whole_space import WholeSpace

AnyDomain = Box | Ball | Simplex | WholeSpace

__all__ = ["AnyDomain", "Ball", "Bounds", "Box", "Domain", "Simplex", "WholeSpace"]
