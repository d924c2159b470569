from pltool._ui import lab_page

lab_page(
    "race",
    title="A race of multiplier rules",
    look_for="Watch which multipliers oscillate, and which rule calms them.",
)
