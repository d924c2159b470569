"""Projected gradient descent beside Nesterov's method."""

from pltool._labs.descent.experiment import Descent

EXPERIMENT = Descent
