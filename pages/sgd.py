from pltool._ui import function_page

function_page("sgd")
