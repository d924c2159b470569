"""A lesson's version, which fixes the defaults and the presets that its figures start from."""

import json
from copy import deepcopy
from functools import cache
from pathlib import Path

from pltool._engine.core.errors import FieldError, suggest
from pltool._experiment.presets import presets
from pltool._experiment.schema import Table, dump

UNNUMBERED = 1


@cache
def _first_presets() -> dict[str, Table]:
    """A lesson saves only a preset's name, so what the name meant has to be kept here."""
    return json.loads(Path(__file__).with_name("presets_1.json").read_text("utf-8"))


def preset_data(name: str, version: int) -> Table:
    """Not yet migrated, so that a block's own keys have their meaning in that version too."""
    if version == UNNUMBERED and name in _first_presets():
        return deepcopy(_first_presets()[name])
    if name not in presets():
        raise FieldError("preset", f"{name} is not a preset. {suggest(name, presets())}")
    return dump(presets()[name].experiment)
