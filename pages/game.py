from pltool._ui import lab_page

lab_page(
    "game",
    title="The two-player game",
    look_for="Watch λ lean on whichever constraint θ breaks, and drag the contours with it.",
)
