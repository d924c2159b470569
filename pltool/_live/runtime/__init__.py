"""The runtime of a live site: Pyodide, NumPy and pltool, as the files that python.js reads."""

import gzip
import json
from collections.abc import Callable

from pltool._live.runtime import cache, contents
from pltool._live.runtime.licences import licences
from pltool._live.runtime.packages import PYODIDE, WHEELS, Files
from pltool._live.runtime.preparation import compiled, zstandard


def runtime_files() -> Files:
    """By path in the site's folder. Only the first call on a machine needs the network."""
    pyodide = PYODIDE.files()
    wheels = {wheel: wheel.files() for wheel in WHEELS}
    scripts = {name: pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs")}
    # With no packages listed, Pyodide has none to fetch.
    lock = json.loads(pyodide["pyodide-lock.json"]) | {"packages": {}}
    scripts["pyodide-lock.json"] = json.dumps(lock).encode()
    # Level 2 drops the libraries' docstrings, which nothing in the site shows.
    standard = compiled(contents.standard_library(pyodide), optimize=2)
    libraries = compiled(contents.installed(wheels.values()), optimize=2)
    parts = {
        "interpreter": _once(_gzip, pyodide["pyodide.asm.wasm"]),
        "scripts": _once(_gzip, _archive(scripts)),
        "standard": _once(_gzip, _archive(standard)),
        # This is a third smaller than by gzip, but only Python can undo it, once it has started.
        "libraries": _once(zstandard, _archive(libraries)),
        "pltool": _gzip(_archive(compiled(contents.pltool(), optimize=0))),
    }
    # A name changes with its content, so a browser cannot mix two builds. No host re-encodes .bin.
    names = {part: f"{part}-{cache.digest(content)[:16]}.bin" for part, content in parts.items()}
    return {
        "runtime/manifest.json": json.dumps(names).encode(),
        "runtime/licences.txt": licences(wheels).encode(),
        **{f"runtime/{names[part]}": content for part, content in parts.items()},
    }


def _archive(files: Files) -> bytes:
    """A line of JSON with each file's path and size, and then their contents."""
    paths = sorted(files)
    index = json.dumps([(path, len(files[path])) for path in paths])
    return b"".join([index.encode(), b"\n", *(files[path] for path in paths)])


def _gzip(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)


def _once(compress: Callable[[bytes], bytes], content: bytes) -> bytes:
    name = f"compressed/{cache.digest(content)}.{compress.__name__}"
    return cache.kept(name, lambda: compress(content))
