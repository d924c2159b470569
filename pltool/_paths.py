"""Where app.py, pages/ and assets/ are: inside the package when installed, else beside it."""

from pathlib import Path

PACKAGE = Path(__file__).parent
SITE = PACKAGE / "_site" if (PACKAGE / "_site").is_dir() else PACKAGE.parent
ASSETS = SITE / "assets"
