"""The licences of what the runtime ships, as one text."""

import re
from collections.abc import Mapping
from pathlib import Path

from pltool._live.runtime.packages import PYODIDE, Files, Wheel

NOTICES = Path(__file__).with_name("notices.txt")
"""For the packages that come with no licence file."""


def licences(wheels: Mapping[Wheel, Files]) -> str:
    sections = [NOTICES.read_text("utf-8").format(pyodide=PYODIDE.version)]
    sections += [
        f"{wheel.name} {wheel.version}: {path}\n\n{content.decode()}"
        for wheel, files in wheels.items()
        for path, content in sorted(files.items())
        if re.search("LICENSE|COPYING", path)
    ]
    return f"\n{'=' * 80}\n".join(sections)
