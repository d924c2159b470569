from pltool._ui import function_page

function_page(
    "descent",
    title="Descent methods",
    look_for="Watch each method's gap stay under its dashed bound, where one applies.",
)
