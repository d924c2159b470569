"""The packages of the runtime: pinned, fetched by name with npm and pip, and checked by hash."""

import io
import sys
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pltool._engine.core.errors import PltoolError
from pltool._live.runtime import cache
from pltool._live.runtime.programs import run_program

PYTHON_VERSION = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"

Files = dict[str, bytes]


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    sha256: str

    def files(self) -> Files:
        name = f"packages/{self.name}-{self.version}-{self.sha256[:16]}"
        return self._unpack(cache.kept(name, self._fetch))

    def _fetch(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self._download(folder)
            for path in Path(folder).iterdir():
                if path.is_file() and cache.digest(content := path.read_bytes()) == self.sha256:
                    return content
        raise PltoolError(
            f"The live site needs {self.name} {self.version} with the SHA-256 {self.sha256}, and "
            "the registry gave another file. Check which registry npm and pip are set to use."
        )

    def _needs(self, client: str) -> str:
        return (
            f"The live site needs {client} and its registry once, "
            f"to fetch {self.name} {self.version}."
        )

    def _download(self, folder: str) -> None:
        raise NotImplementedError

    def _unpack(self, content: bytes) -> Files:
        raise NotImplementedError


class NpmPackage(Package):
    def _download(self, folder: str) -> None:
        command = ["npm", "pack", f"{self.name}@{self.version}", "--ignore-scripts"]
        run_program(command, self._needs("npm (part of Node.js)"), folder)

    def _unpack(self, content: bytes) -> Files:
        with tarfile.open(fileobj=io.BytesIO(content)) as archive:
            return {
                member.name.removeprefix("package/"): file.read()
                for member in archive
                if (file := archive.extractfile(member))
            }


class Wheel(Package):
    def _download(self, folder: str) -> None:
        command = [
            *(sys.executable, "-m", "pip", "download", f"{self.name}=={self.version}"),
            *("--platform", PLATFORM, "--python-version", PYTHON_VERSION, "--dest", folder),
            *("--no-deps", "--only-binary=:all:", "--disable-pip-version-check"),
        ]
        run_program(command, self._needs("pip"))

    def _unpack(self, content: bytes) -> Files:
        return unzip(content)


def unzip(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


PYODIDE = NpmPackage(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
WHEELS = (
    Wheel("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Wheel(
        "pydantic-core",
        "2.50.5",
        "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1",
    ),
    Wheel(
        "typing-extensions",
        "4.16.0",
        "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8",
    ),
    Wheel(
        "markdown-it-py",
        "4.4.0",
        "54aabf22be5c222fb6267aa11bed4c616658c7cee1ba0dc9bd87a1e3258395ad",
    ),
    Wheel("mdurl", "0.1.2", "84008a41e51615a49fc9966191ff91509e3c40b939176e643fd50a5c2196b8f8"),
    Wheel(
        "mdit-py-plugins",
        "0.8.0",
        "f8a0ef23a46fd7f647512f9df77b66aefeabd9909ac0fa384ccfa5619c06f31d",
    ),
    Wheel(
        "latex2mathml", "3.81.1", "c337668441b71c819b6733905a8058ba9a9d767bae11a0c5fdacb3aff31361bd"
    ),
    Wheel("tomli-w", "1.2.0", "188306098d013b691fcadc011abd66727d3c414c571bb01b1a174ba8c983cf90"),
)
