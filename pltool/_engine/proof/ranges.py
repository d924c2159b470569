"""The ranges of formulas on small cells that cover a bounded domain."""

from collections.abc import Sequence

import numpy as np

from pltool._engine.domains import Domain
from pltool._engine.formula import Expression
from pltool._engine.formula.tree import leaf
from pltool._engine.proof.enclosure import Enclosure
from pltool._engine.proof.interval import Interval
from pltool._engine.proof.model import Model
from pltool._engine.proof.reading import read

_MOST_CELLS = 8192


@np.errstate(all="ignore")
def ranges_on_cells(
    expressions: Sequence[Expression], names: Sequence[str], domain: Domain
) -> Interval:
    """Of shape (cells, formulas). The cells depend on the domain alone."""
    dimension = len(names)
    side = int(_MOST_CELLS ** (1 / dimension))
    edges = np.linspace(*domain.require_bounds(dimension), side + 1)
    places = np.indices((side,) * dimension).reshape(dimension, -1).T
    axes = np.arange(dimension)
    walls = Model.of([leaf(0.0)], names, domain)
    cells, empty = walls.contracted(Interval(edges[places, axes], edges[places + 1, axes]))
    return Enclosure([read(each, names)[0] for each in expressions])(cells[~empty])
