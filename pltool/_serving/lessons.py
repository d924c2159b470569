"""A lesson's runs, computed by the workers."""

from collections.abc import Mapping
from typing import Any

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.progress import Progress
from pltool._lessons.lesson import Step
from pltool._lessons.proof import experiment_of
from pltool._lessons.quantities import Quantities
from pltool._serving.cache import SHARED
from pltool._serving.showing import Request


def quantities_of(step: Step, progress: Progress, settings: Mapping[str, Any]) -> Quantities:
    """From the shared cache, so that proving a step and showing it take one run between them."""
    try:
        experiment, display = experiment_of(step, settings)
        shown = SHARED.get(Request(experiment, display.panels), progress)
    except PltoolError as error:
        raise step.place.error(error) from None
    return Quantities(experiment, shown.outcome(), strict=True)
