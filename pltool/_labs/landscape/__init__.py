"""What PL means, and which classes a function belongs to."""

from pltool._labs.landscape.experiment import Landscape

EXPERIMENT = Landscape
