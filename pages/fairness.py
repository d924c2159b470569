from pltool._ui import fairness_page

fairness_page()
