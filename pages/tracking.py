from pltool._ui import lab_page

lab_page(
    "tracking",
    title="Tracking a drifting function",
    look_for="Watch the gap stay under ε on a small share of the theorem's budget.",
)
