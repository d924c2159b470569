from pltool._ui import lessons_page

lessons_page()
