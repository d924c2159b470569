"""Tracking a drifting function."""

from pltool._labs.tracking.experiment import Tracking

EXPERIMENT = Tracking
