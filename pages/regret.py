from pltool._ui import lab_page

lab_page("regret")
