from pltool._ui import lab_page

lab_page(
    "descent",
    title="Projected descent and acceleration",
    look_for="Watch each method's gap stay under its dashed bound, where one applies.",
)
