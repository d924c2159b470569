"""A lab's title and first sentence, and the buttons beside them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pltool._experiment.display import Display
from pltool._labs.common.prose import literal
from pltool._pages.elements import Button
from pltool._pages.lab_state import LabState

HEADINGS = {
    "descent": (
        "Descent methods",
        "Watch each method's gap stay under its dashed bound, where one applies.",
    ),
    "landscape": (
        "What PL means",
        "Click to move the start. PL asks that the ratio on the map stays above some μ > 0.",
    ),
    "sgd": (
        "Stochastic gradient descent",
        "Single runs wander. Where a bound applies, it is their mean that stays under it.",
    ),
    "projection": (
        "Projection onto a set",
        "Drag the points. On a convex set the angle stays obtuse and distances never grow.",
    ),
    "duality": (
        "Duality and prices",
        "Set the price λ, and watch the Lagrangian's minimizer move towards the optimum.",
    ),
    "race": (
        "A race of multiplier rules",
        "Watch which multipliers oscillate, and which rule calms them.",
    ),
    "regret": (
        "Picking stocks without regret",
        "Both players see the same market. Watch which of their regrets go to zero.",
    ),
    "game": (
        "The two-player game",
        "Watch λ lean on whichever constraint θ breaks, and drag the contours with it.",
    ),
    "tracking": (
        "Tracking a drifting function",
        "Watch the gap stay under ε on a small share of the theorem's budget.",
    ),
    "fairness": (
        "Making a classifier fair",
        "Watch λ lean on each group that is outside its band, and see what that costs.",
    ),
}
"""By lab, its title and what to look for in a run that is no preset."""


def heading(state: LabState) -> tuple[str, str]:
    title, look_for = HEADINGS[state.lab]
    return title, literal(state.preset.point) if state.preset else look_for


def heading_buttons(state: LabState, share: Callable[[], None]) -> list[Button]:
    def pin(wanted: bool) -> None:
        state.touch()
        state.pinned = state.shown_for.experiment if state.shown_for and wanted else None

    def show(new: Display) -> None:
        state.touch()
        state.display = new

    pinning = Button(
        "pin",
        "Unpin" if state.pinned else "Pin run",
        partial(pin, not state.pinned),
        "quiet",
        "Keeps this run as a faint ghost, so that you can change a setting and compare.",
    )
    if state.display != Display():
        return [pinning, Button("all-controls", "All controls", partial(show, Display()), "quiet")]
    presenting = Button(
        "present",
        "Present",
        partial(show, replace(state.display, present=True)),
        "quiet",
        "Large type and no sidebar. A clicker steps through the run; 1 to 9 enlarge a panel.",
        keeps_run=True,
    )
    return [pinning, Button("share", "Share", share, "quiet", keeps_run=True), presenting]
