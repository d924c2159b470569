"""Up to four pairs of players on one problem."""

from pltool._labs.race.experiment import Race

EXPERIMENT = Race
