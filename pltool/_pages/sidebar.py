"""A lab's sidebar: its presets, its form, and the experiment as text."""

from collections.abc import Callable, Iterator
from functools import partial

import tomli_w

from pltool._experiment.files import read_toml
from pltool._experiment.presets import presets_of
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment
from pltool._pages.elements import Button, Element, Folder, Group, Menu, Text, TextArea
from pltool._pages.form import form
from pltool._pages.lab_state import LabState

_POSING_LABS = "duality", "race", "game"
_CARRIED = "problem", "domain", "start", "axes"

Enter = Callable[[str], LabState]
"""Goes to a lab's page, and gives the state that it will show."""


def sidebar(
    state: LabState, experiment: Experiment | None, enter: Enter, slot: str = ""
) -> Iterator[Element]:
    yield _preset_menu(state)
    if state.lab in _POSING_LABS:
        yield _carry_buttons(state, enter)
    yield from form(state, experiment or state.experiment, slot)
    yield Folder(f"{state.lab}:text:folder", "Exact values", partial(_editor, state), state.touch)


def _preset_menu(state: LabState) -> Menu:
    actions: dict[str, Callable[[], None]] = {
        **({"Back to your own settings": state.undo_preset} if state.before_preset else {}),
        **{each.title: partial(state.open_preset, each) for each in presets_of(state.lab)},
    }
    return Menu(
        f"{state.lab}:preset",
        "Preset",
        state.preset and state.preset.title,
        lambda title: actions[title]() if title in actions else None,
        {title: title for title in actions},
        "Your own settings",
        help="Each preset makes one point. Start from one, then change anything.",
    )


def _carry_buttons(state: LabState, enter: Enter) -> Group:
    """They take the problem to another lab that poses the same kind."""

    def carry(lab: str) -> None:
        state.touch()
        data = {"lab": lab} | {key: state.draft[key] for key in _CARRIED if key in state.draft}
        enter(lab).open(data.copy, "The problem")

    buttons = [
        Button(f"carry:{lab}", f"{LABS[lab].title} →", partial(carry, lab), "quiet")
        for lab in _POSING_LABS
        if lab != state.lab
    ]
    return Group("carry", [Text("This problem in", "caption"), *buttons], row=True)


def _editor(state: LabState) -> list[Element]:
    def take(new: str) -> None:
        state.open(lambda: read_toml(new, "It"), "The text", as_keys=True)
        state.refused_text = state.refusal, new

    # Text that was refused stays in the box, to be corrected.
    reason, typed = state.refused_text
    text = typed if reason and reason == state.refusal else tomli_w.dumps(state.draft)
    help = "Edit any value, even past its slider's range, or paste an experiment file."
    return [TextArea(f"{state.lab}:toml", "The experiment as TOML", text, take, help=help)]
