from pltool._ui import home_page

home_page()
