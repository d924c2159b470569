"""What a finished game shows. Nothing here asks which players played it, only what they declare."""

from pltool._engine.game.analysis.quantities import Analysis, analyse

__all__ = ["Analysis", "analyse"]
