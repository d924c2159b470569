"""Projection onto convex sets, and onto one that is not."""

from pltool._labs.projection.experiment import Projection

EXPERIMENT = Projection
