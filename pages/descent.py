from pltool._ui import lab_page

lab_page(
    "descent",
    title="Descent methods",
    look_for="Watch each method's gap stay under its dashed bound, where one applies.",
)
