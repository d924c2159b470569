"""Navigation. Run it with `pltool` or `streamlit run app.py`."""

from pltool._ui import navigate

navigate().run()
