"""The descent methods of a course, each beside its own theorem."""

from pltool._labs.descent.experiment import Descent

EXPERIMENT = Descent
