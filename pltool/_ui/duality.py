"""The duality page, whose sliders take their number and their ranges from the run."""

from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import dump, keys_of
from pltool._experiment.validation import validate
from pltool._labs.duality.experiment import DualityExperiment
from pltool._labs.duality.outcome import DualityOutcome
from pltool._labs.duality.words import Words
from pltool._scene import format_number
from pltool._ui.lab import lab_page
from pltool._ui.lab_state import LabState
from pltool._ui.widgets import bound, stops_of

_HELD = "multipliers", "focus"
_FORMULAS = "minimize", "maximize", "subject_to"


def duality_page(*, title: str, look_for: str) -> None:
    places: list[Any] = []
    _release_stale_multipliers(LabState.of("duality"))

    def keep_a_place() -> None:
        places.append(st.container())

    def fill_it(state: LabState) -> None:
        if places:
            with places[0]:
                show_prices(state)

    lab_page(
        "duality",
        title=title,
        look_for=look_for,
        controls={"problem": keep_a_place},
        findings=fill_it,
    )


def show_prices(state: LabState) -> None:
    outcome = state.shown.outcome() if state.shown else None
    if isinstance(outcome, DualityOutcome):
        _price_controls(state, Words(outcome.findings))


def _release_stale_multipliers(state: LabState) -> None:
    """They belong to the last problem's formulas, and stay while only its numbers move."""
    if state.experiment is None or state.preset:
        return
    old, new = dump(state.experiment)["problem"], state.draft.get("problem", {})
    if old == new:
        return
    released = refitted({name: value for name, value in state.draft.items() if name not in _HELD})
    still_held = dump(state.experiment).get("multipliers") == state.draft.get("multipliers")
    retyped = still_held and any(old.get(key) != new.get(key) for key in _FORMULAS)
    if retyped or state.check()[0] is None:
        with suppress(PltoolError):
            state.draft = dump(validate(released))


def _price_controls(state: LabState, words: Words) -> None:
    found = words.found
    held = found.held.multipliers.tolist()
    best = held if found.dual.multipliers is None else found.dual.multipliers.tolist()

    def hold(index: int, value: float) -> None:
        state.edit(
            {
                "multipliers": [*held[:index], value, *held[index + 1 :]],
                "focus": found.priced[index].number,
            }
        )

    def keep_signs(kept: bool) -> None:
        known = dict(zip(found.priced, held, strict=True))
        at_best = found.kkt.multipliers.tolist() if found.kkt else [0.0] * len(found.links)
        links = [link for link in found.links if not (kept and link in found.signs)]
        values = [known.get(link, max(0.0, at_best[link.number - 1])) for link in links]
        state.edit({"multipliers": values})

    key = keys_of(DualityExperiment)["multipliers"]
    for index, link in enumerate(found.priced):
        ends = float(found.ranges[0][index]), float(found.ranges[1][index])
        stops = stops_of(key, Control("", "", ends, linear=True))
        st.select_slider(
            f"Price {words.symbol('λ', link)}",
            sorted({*stops, held[index], best[index]}),
            format_func=lambda stop: format_number(stop, 6),
            help=f"The multiplier of ${link.latex}$. You can also drag it on the dual function.",
            **bound(f"{state.name}:price.{link.number}", held[index], partial(hold, index)),
        )
    if found.signs:
        st.toggle(
            "Keep the signs in the domain",
            help=(
                "A constraint such as x ≥ 0 then needs no multiplier, as in a linear program's "
                "usual dual."
            ),
            **bound(f"{state.name}:signs", found.priced != found.links, keep_signs),
        )
