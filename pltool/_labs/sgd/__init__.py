"""Stochastic gradient descent, as a cloud of runs."""

from pltool._labs.sgd.experiment import Sgd

EXPERIMENT = Sgd
