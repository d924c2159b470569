"""The duality lab's prices, whose sliders take their number and their ranges from the run."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from pltool._engine.core.errors import PltoolError
from pltool._engine.core.parameters import Control
from pltool._experiment.reshaping import refitted
from pltool._experiment.schema import Table, dump, keys_of
from pltool._experiment.validation import validate
from pltool._labs.common.lab import Experiment
from pltool._labs.duality.experiment import DualityExperiment
from pltool._labs.duality.outcome import DualityOutcome
from pltool._labs.duality.words import Words
from pltool._pages.elements import Element, Slider, Toggle
from pltool._pages.lab_state import LabState
from pltool._pages.widgets import stops_of
from pltool._scene import format_number

PRICES_FOLLOW = "problem"
"""The control under which they stand."""
_HELD = "multipliers", "focus"
_FORMULAS = "minimize", "maximize", "subject_to"


class DualityState(LabState):
    def check(self) -> tuple[Experiment | None, str]:
        """Multipliers belong to the last problem's formulas, and stay while only numbers move."""
        last = dump(self.experiment) if self.experiment and not self.preset else self.draft
        old, new = last.get("problem", {}), self.draft.get("problem", {})
        if old != new:
            still_held = last.get("multipliers") == self.draft.get("multipliers")
            retyped = still_held and any(old.get(key) != new.get(key) for key in _FORMULAS)
            if retyped or super().check()[0] is None:
                released = {name: value for name, value in self.draft.items() if name not in _HELD}
                with suppress(PltoolError):
                    self.draft = dump(validate(refitted(released)))
        return super().check()


def prices(state: LabState) -> Iterator[Element]:
    outcome = state.shown.outcome() if state.shown else None
    if not isinstance(outcome, DualityOutcome):
        return
    found, words = outcome.findings, Words(outcome.findings)
    held = found.held.multipliers.tolist()
    best = held if found.dual.multipliers is None else found.dual.multipliers.tolist()

    def holding(index: int, value: float) -> Table:
        # Another price may have moved since the run that is shown.
        multipliers = [*(state.draft.get("multipliers") or ())]
        if len(multipliers) != len(held):
            multipliers = held.copy()
        multipliers[index] = value
        return {"multipliers": multipliers, "focus": found.priced[index].number}

    def hold(index: int, value: float) -> None:
        state.edit(holding(index, value))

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
        yield Slider(
            f"{state.name}:price.{link.number}",
            f"Price {words.symbol('λ', link)}",
            held[index],
            partial(hold, index),
            {stop: format_number(stop, 6) for stop in sorted({*stops, held[index], best[index]})},
            partial(holding, index),
            help=f"The multiplier of ${link.latex}$. You can also drag it on the dual function.",
        )
    if found.signs:
        yield Toggle(
            f"{state.name}:signs",
            "Keep the signs in the domain",
            found.priced != found.links,
            keep_signs,
            help=(
                "A constraint such as x ≥ 0 then needs no multiplier, as in a linear program's "
                "usual dual."
            ),
        )
