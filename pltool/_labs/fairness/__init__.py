"""Fair classification. Only `menus`, `predictions` and the sources' tables need pandas."""

from pltool._labs.fairness.experiment import Fairness

EXPERIMENT = Fairness
