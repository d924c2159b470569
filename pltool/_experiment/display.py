"""How a run is shown, as opposed to what it is: the `show.` keys of a link or a lesson."""

from pltool._engine.core.errors import FieldError, suggest
from pltool._engine.core.parameters import component, parameter
from pltool._experiment.edits import locate
from pltool._experiment.paths import flatten
from pltool._experiment.schema import SHOW, Table, dump
from pltool._experiment.validation import build, validate
from pltool._labs.common.lab import Experiment


@component
class Display:
    present: bool = parameter(False, "For the projector", "Large type, and no sidebar.")
    round: int | None = parameter(
        None, "Pause at round", "Leave it empty to play from the start.", least=0, most=10**7
    )
    panels: tuple[str, ...] | None = parameter(None, "Panels", "Only these.", longest=12)
    controls: tuple[str, ...] | None = parameter(None, "Controls", "Only these.", longest=12)


def validate_shown(data: Table) -> tuple[Experiment, Display]:
    """An experiment's keys, and a `show` table beside them."""
    experiment = validate({name: value for name, value in data.items() if name != SHOW})
    table = data.get(SHOW, {})
    if not isinstance(table, dict):
        raise FieldError(SHOW, "it is a table. Set its keys, such as show.round.")
    display = build(Display, table, f"{SHOW}.")
    for key in display.panels or ():
        if key not in (panels := experiment.panels.split()):
            raise FieldError(f"{SHOW}.panels", f"{key} is not a panel. {suggest(key, panels)}")
    whole = dump(experiment)
    for path in display.controls or ():
        found = locate(whole, path)
        if found is None or found[0].control is None:
            remedy = suggest(path, (path for path, _ in flatten(whole)))
            raise FieldError(f"{SHOW}.controls", f"{path} is not a control here. {remedy}")
    return experiment, display
