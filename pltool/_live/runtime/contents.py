"""What the browser's Python holds, by its paths there. Only what is left out is listed."""

import re
from collections.abc import Iterable
from pathlib import Path

from pltool._live.runtime.packages import PYTHON_VERSION, Files, unzip
from pltool._paths import ASSETS, PACKAGE

STANDARD_LIBRARY = f"/lib/python{PYTHON_VERSION}"
SITE_PACKAGES = f"{STANDARD_LIBRARY}/site-packages"

UNUSED_STANDARD = re.compile(
    r"""(
        _pyrepl | _pydatetime | _pyio | antigravity | argparse | bdb | cmd | compileall
        | configparser | cProfile | doctest | fileinput | ftplib | getopt | getpass | imaplib
        | mailbox | mimetypes | modulefinder | multiprocessing | netrc | optparse | pdb
        | pickletools | plistlib | poplib | profile | pstats | pty | pyclbr | pydoc | rlcompleter
        | shelve | smtplib | socketserver | sqlite3 | symtable | tabnanny | tarfile | trace
        | unittest | wave | wsgiref | xmlrpc | zipapp
        | http/(cookiejar | cookies | server) | urllib/robotparser | xml/dom
        | encodings/(?!__init__ | aliases | ascii | cp437 | latin_1 | utf_ | \w*unicode_escape)\w+
    )[./]""",
    re.VERBOSE,
)
UNUSED_IN_WHEELS = re.compile(
    r"""
    /tests/ | \.(pyi | pxd | typed | md | yaml)$ | LICENSE | \.dist-info/(?!METADATA)
    | ^numpy/(
        _core/(include/ | lib/ | _simd\. | \w+_tests\.) | _pyinstaller/ | conftest | f2py/
        | linalg/lapack_lite | random/(_examples | lib)/ | testing/
    )""",
    re.VERBOSE,
)
UNUSED_IN_PLTOOL = re.compile(
    r"""
    (_classifier | _cli | _live/browser | _live/runtime | _site | _solve | _sweep | _ui)[./]
    | (.*/)?(__pycache__/ | \.)
    """,
    re.VERBOSE,
)
IMPORTS_ABSENT_PACKAGE = re.compile(
    rb"^(import|from) (chardet|click|contourpy|joblib|matplotlib|pandas|plotly|pyarrow"
    rb"|python_calamine|scipy|starlette|streamlit|threadpoolctl)\b",
    re.MULTILINE,
)


def standard_library(pyodide: Files) -> Files:
    return {
        f"{STANDARD_LIBRARY}/{path}": content
        for path, content in unzip(pyodide["python_stdlib.zip"]).items()
        if not UNUSED_STANDARD.match(path)
    }


def installed(wheels: Iterable[Files]) -> Files:
    return {
        f"{SITE_PACKAGES}/{path}": content
        for wheel in wheels
        for path, content in wheel.items()
        if not UNUSED_IN_WHEELS.search(path)
    }


def pltool() -> Files:
    """Laid out as when it is installed. The lessons stay out, since they hold their solutions."""
    package = {
        path: content
        for path, file in _files_in(PACKAGE).items()
        if not UNUSED_IN_PLTOOL.match(path)
        and not IMPORTS_ABSENT_PACKAGE.search(content := file.read_bytes())
    }
    assets = {
        f"_site/assets/{path}": file.read_bytes()
        for path, file in _files_in(ASSETS).items()
        if path == "home.md" or path.startswith("presets/")
    }
    return {
        f"{SITE_PACKAGES}/pltool/{path}": content for path, content in (package | assets).items()
    }


def _files_in(folder: Path) -> dict[str, Path]:
    return {
        path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()
    }
