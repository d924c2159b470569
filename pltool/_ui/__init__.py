"""The Streamlit face. A page is one call to a function here."""

from pltool._ui.fairness import fairness_page
from pltool._ui.home import home_page
from pltool._ui.lab import lab_page
from pltool._ui.lessons import lessons_page
from pltool._ui.navigation import navigate
from pltool._ui.table_fit import function_page

__all__ = [
    "fairness_page",
    "function_page",
    "home_page",
    "lab_page",
    "lessons_page",
    "navigate",
]
