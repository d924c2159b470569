"""Release 0.1, unpacked apart from this checkout."""

import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

RELEASE = "e722349"
ROOT = Path(__file__).parents[1]


@contextmanager
def released_tree():
    """A command that is started in it imports that release's pltool."""
    with tempfile.TemporaryDirectory() as tree:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        yield tree
