import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path
from typing import get_args

import pytest

from pltool._render.document import PLAYER
from pltool._scene.marks import Mark, Surface

HERE = Path(__file__).parent
ADDED_ON_THE_WAY = {"Grids": {"offsets"}, "Trail": {"stops"}, "Band": {"x", "stops"}}


@pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="needs Node.js")
@pytest.mark.parametrize("path", sorted(HERE.glob("player/*.test.js")), ids=lambda path: path.name)
def test_the_javascript_passes_its_unit_tests(path):
    done = subprocess.run(
        ["node", "--test", path],
        capture_output=True,
        encoding="utf-8",
        cwd=HERE.parents[1],
        env=os.environ | {"PLTOOL_PYTHON": sys.executable},
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_javascript_types_have_the_fields_that_python_sends():
    source = (PLAYER / "marks" / "types.js").read_text("utf-8")
    declared = {
        name: set(re.findall(r"@property \{.*\} (\w+)", body))
        for name, body in re.findall(r"@typedef \{object\} (\w+)(.*?)\*/", source, re.DOTALL)
    }
    assert declared == {
        cls.__name__: {
            "type",
            *(each.name for each in fields(cls)),
            *ADDED_ON_THE_WAY.get(cls.__name__, ()),
        }
        for cls in get_args(Mark | Surface)
    }
