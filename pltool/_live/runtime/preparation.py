"""Work that needs the runtime's own Python, which node runs: compiling, and Zstandard."""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pltool._live.runtime import cache
from pltool._live.runtime.packages import PYODIDE, Files
from pltool._live.runtime.programs import run_program

RUNNER = Path(__file__).with_name("run.js")
NEEDED = "The live site needs Node.js 20 or later, to compile its Python."

COMPILE = """
import json, marshal
from importlib.util import MAGIC_NUMBER
from pathlib import Path

for index, path in enumerate(json.loads(Path("paths").read_bytes())):
    source = Path(f"{{index}}.py").read_bytes()
    code = compile(source, path, "exec", dont_inherit=True, optimize={optimize})
    # With no source beside it, the rest of the header is never read.
    Path(f"{{index}}.pyc").write_bytes(MAGIC_NUMBER + bytes(12) + marshal.dumps(code))
"""
COMPRESS = """
from compression import zstd
from pathlib import Path

Path("compressed").write_bytes(zstd.compress(Path("plain").read_bytes(), level=19))
"""


def compiled(files: Files, optimize: int) -> Files:
    """The same files with a .pyc in place of each .py. `optimize` is that of `compile`."""
    job = COMPILE.format(optimize=optimize)
    settings = f"{PYODIDE.sha256} {cache.digest(RUNNER.read_bytes())} {job}"
    names = {
        path: "bytecode/" + cache.digest(f"{settings} {path}\n".encode() + source)
        for path, source in files.items()
        if path.endswith(".py")
    }
    found = {path: code for path, name in names.items() if (code := cache.read(name))}
    if missing := [path for path in names if path not in found]:
        sources = {f"{index}.py": files[path] for index, path in enumerate(missing)}
        inputs = {"paths": json.dumps(missing).encode(), **sources}
        codes = _run(job, inputs, (f"{name}c" for name in sources))
        for path, code in zip(missing, codes, strict=True):
            cache.write(names[path], code)
            found[path] = code
    others = {path: content for path, content in files.items() if path not in names}
    return others | {f"{path}c": code for path, code in found.items()}


def zstandard(content: bytes) -> bytes:
    return _run(COMPRESS, {"plain": content}, ["compressed"])[0]


def _run(job: str, inputs: Files, outputs: Iterable[str]) -> list[bytes]:
    """Runs the Python `job` in a folder that has the inputs, and reads the files that it wrote."""
    files = {**PYODIDE.files(), **inputs, "run.mjs": RUNNER.read_bytes(), "job.py": job.encode()}
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        run_program(["node", "run.mjs"], NEEDED, folder)
        return [Path(folder, name).read_bytes() for name in outputs]
