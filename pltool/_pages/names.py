"""The controls of a formula's names: an offer for each unknown one, and the parameters' sliders."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._engine.formula.scope import ROUND
from pltool._engine.formula.variables import NUMBERED
from pltool._experiment.names import formula_holder, name_usage_of, without_abandoned_names
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Key
from pltool._labs.common.prose import literal
from pltool._lessons.estimates import read_number
from pltool._pages.elements import Button, Columns, Group, Text, TextBox
from pltool._pages.lab_state import LabState
from pltool._pages.widgets import value_widget
from pltool._scene.text import label_of


def retype(state: LabState, edit: Callable[[], None]) -> None:
    """Make an edit to a formula, and let its names and its dimension follow."""
    before = state.draft
    edit()
    state.draft = refitted(without_abandoned_names(before, state.draft))


def offers(state: LabState) -> Iterator[Group]:
    holder, found = formula_holder(state.draft), name_usage_of(state.draft)

    def make_variable(name: str) -> None:
        state.edit({f"{holder}.variables": [*name_usage_of(state.draft).variables, name]})
        state.change(refitted)

    def make_slider(name: str) -> None:
        path, controls = f"{holder}.parameters.{name}", state.display.controls
        state.edit({path: 1.0})
        state.change(refitted)
        if controls is not None and f"{holder}.parameters" not in controls:
            state.display = replace(state.display, controls=(*controls, path))

    def make_round(name: str) -> None:
        state.choose_kinds({"drift": "typed"})
        state.change(refitted)

    def make_vector(name: str) -> None:
        last = NUMBERED.index(found.variables[-1])
        state.edit({f"{holder}.variables": list(NUMBERED[: last + 1])})
        state.change(refitted)

    def offer(name: str, roles: Mapping[str, Callable[[str], None]]) -> Group:
        buttons = [
            Button(f"{state.name}:offer:{name}:{role}", role, partial(make, name))
            for role, make in roles.items()
        ]
        words = Text(f"Use **{literal(label_of(name))}** as")
        return Group(f"offer-{name}", [words, *buttons], row=True, tight=True)

    if found.variables[:3] == ["x", "x1", "x2"] and not state.draft[holder or ""].get("variables"):
        yield offer("x", {"the vector of x₁, x₂, …": make_vector})
    for name in found.unknown:
        moves = name == ROUND and "drift" in state.draft
        roles = {"variable": make_variable, "slider": make_slider}
        yield offer(name, {"round": make_round, **roles} if moves else roles)


def parameter_widget(state: LabState, path: str, key: Key, value: float) -> Columns:
    """A slider, and a box for any other value. The range keeps still while the slider moves."""
    assert key.control
    slid_to, control = state.slid.get(path, (None, key.control))
    if slid_to != (state.playthrough, value):
        control = replace(key.control, help="")

    def slide(new: float) -> None:
        state.slid[path] = (state.playthrough, new), control
        state.edit({path: new})

    def take(text: str) -> None:
        try:
            number = read_number(text)
        except PltoolError as error:
            state.touch()
            state.refusal = f"{label_of(key.name)}: {error}"
        else:
            state.edit({path: number})

    slider = value_widget(state.name, path, key, control, value, slide)
    title = f"Value of {control.title}"
    box = TextBox(f"{slider.key}:typed", title, f"{value:.12g}", take, shows_title=False)
    return Columns([[slider], [box]], [3, 1.1], "level")


def variables_widget(state: LabState, path: str, control: Control, names: list[str]) -> TextBox:
    def report(text: str) -> None:
        state.edit({path: text.replace(",", " ").split() or None})
        state.change(refitted)

    key, hint = f"{state.name}:{path}", "x, y, z or x1, x2, …"
    return TextBox(key, control.title, ", ".join(names), report, hint, help=control.help)
