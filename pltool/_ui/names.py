"""The controls of a formula's names: an offer for each unknown one, and the parameters' sliders."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._engine.formula import Program, parse_expression
from pltool._engine.formula.scope import ROUND
from pltool._engine.formula.variables import NUMBERED
from pltool._experiment.names import formula_holder, survey_of, without_abandoned_names
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Key
from pltool._labs.common.prose import literal
from pltool._scene.text import label_of
from pltool._ui.lab_state import LabState
from pltool._ui.widgets import bound, value_widget


def retype(state: LabState, edit: Callable[[], None]) -> None:
    """Make an edit to a formula, and let its names and its dimension follow."""
    before = state.draft
    edit()
    state.draft = refitted(without_abandoned_names(before, state.draft))


def show_offers(state: LabState) -> None:
    holder, found = formula_holder(state.draft), survey_of(state.draft)

    def make_variable(name: str) -> None:
        state.edit({f"{holder}.variables": [*survey_of(state.draft).variables, name]})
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

    def offer(name: str, roles: Mapping[str, Callable[..., None]]) -> None:
        row = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
        row.markdown(f"Use **{literal(label_of(name))}** as", width="content")
        for role, make in roles.items():
            row.button(role, f"{state.name}:offer:{name}:{role}", on_click=make, args=(name,))

    if found.variables[:3] == ["x", "x1", "x2"] and not state.draft[holder or ""].get("variables"):
        offer("x", {"the vector of x₁, x₂, …": make_vector})
    for name in found.unknown:
        moves = name == ROUND and "drift" in state.draft
        roles = {"variable": make_variable, "slider": make_slider}
        offer(name, {"round": make_round, **roles} if moves else roles)


def parameter_widget(state: LabState, path: str, key: Key, value: float) -> None:
    """A slider, and a box for any other value. The range keeps still while the slider moves."""
    assert key.control
    state_key = f"{state.name}:{path}"
    slid_to, control = st.session_state.get(f"{state_key}:slid", (None, None))
    if slid_to != (state.playthrough, value):
        control = replace(key.control, help="")

    def slide(new: float) -> None:
        st.session_state[f"{state_key}:slid"] = (state.playthrough, new), control
        state.edit({path: new})

    def take(text: str) -> None:
        try:
            number = _number(text)
        except PltoolError as error:
            state.touch()
            state.refusal = f"{label_of(key.name)}: {error}"
        else:
            state.edit({path: number})

    slider, box = st.columns([3, 1.1], vertical_alignment="center")
    with slider:
        value_widget(state_key, key, control, value, slide)
    box.text_input(
        f"Value of {control.title}",
        label_visibility="collapsed",
        **bound(f"{state_key}:typed", f"{value:.12g}", take),
    )


def _number(text: str) -> float:
    expression = parse_expression(text)
    value = None if expression.variables else float(Program([expression], "x").values([0])[0])
    if value is None or not abs(value) < float("inf"):
        raise PltoolError("give a number, such as 0.5, 1/3 or pi/4.")
    return value


def variables_widget(state: LabState, path: str, control: Control, names: list[str]) -> None:
    def report(text: str) -> None:
        state.edit({path: text.replace(",", " ").split() or None})
        state.change(refitted)

    st.text_input(
        control.title,
        help=control.help,
        placeholder="x, y, z or x1, x2, …",
        **bound(f"{state.name}:{path}", ", ".join(names), report),
    )
