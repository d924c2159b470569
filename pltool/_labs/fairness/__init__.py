"""Fair classification. Modules that need pandas are imported only when a run is computed."""

from pltool._labs.fairness.experiment import Fairness

EXPERIMENT = Fairness
