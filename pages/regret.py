from pltool._ui import lab_page

lab_page(
    "regret",
    title="Picking stocks without regret",
    look_for="Both players see the same market. Watch which of their regrets go to zero.",
)
