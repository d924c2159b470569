"""The two-player game."""

from pltool._labs.game.experiment import Game

EXPERIMENT = Game
