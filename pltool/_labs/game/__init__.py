"""The two-player game."""

from pltool._labs.game.experiment import GameExperiment

EXPERIMENT = GameExperiment
