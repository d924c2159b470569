"""The Lagrangian, its dual, the KKT conditions and prices, for a textbook problem."""

from pltool._labs.duality.experiment import DualityExperiment

EXPERIMENT = DualityExperiment
