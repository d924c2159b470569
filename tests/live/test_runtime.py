import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pltool import PltoolError
from pltool._live.runtime import cache, contents, preparation, runtime_files
from pltool._live.runtime.packages import PYODIDE, WHEELS, NpmPackage, Wheel
from pltool._render.markup import to_html


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PLTOOL_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Empties PATH, and gives a way to put a shell script there."""
    monkeypatch.setenv("PATH", str(tmp_path))

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
        return str(tmp_path / name)

    return write


def test_the_runtime_is_under_ten_megabytes_and_suits_any_host(runtime):
    assert sum(map(len, runtime.values())) < 10_000_000
    parts = json.loads(runtime["runtime/manifest.json"]).values()
    assert set(runtime) == {f"runtime/{name}" for name in (*parts, "manifest.json", "licences.txt")}
    for name in parts:
        assert name.endswith(f"-{cache.digest(runtime[f'runtime/{name}'])[:16]}.bin")


def test_every_package_has_its_licence(runtime):
    text = runtime["runtime/licences.txt"].decode().lower()
    assert [each.name for each in (PYODIDE, *WHEELS) if f"\n{each.name}" not in text] == []


def test_a_full_cache_needs_no_program_and_gives_the_same_files(runtime, stand_in, monkeypatch):
    monkeypatch.setattr(sys, "executable", stand_in("python", "exit 1"))
    assert runtime_files() == runtime


def test_only_an_edited_file_is_compiled_again(runtime, monkeypatch):
    class Started(Exception):
        pass

    def stop(job, inputs, outputs):
        raise Started(json.loads(inputs["paths"]))

    files, path = contents.pltool(), f"{contents.SITE_PACKAGES}/pltool/_paths.py"
    monkeypatch.setattr(preparation, "_run", stop)
    with pytest.raises(Started) as started:
        preparation.compiled(files | {path: files[path] + b"# edited\n"}, optimize=0)
    assert started.value.args == ([path],)


def test_no_lesson_or_data_set_is_shipped():
    assets = {path.partition("/assets/")[2].split("/")[0] for path in contents.pltool()}
    assert assets == {"", "presets", "home.md"}


def test_the_browser_typesets_as_the_app_does(in_browser):
    text = r"A *step* of $\frac{1}{\beta}$ &le; https://example.org"
    code = f"import json; from pltool._render.markup import *; json.dumps(to_html({text!r}))"
    assert in_browser(code) == to_html(text)


@pytest.mark.thorough
def test_all_that_is_shipped_of_pltool_can_be_imported(in_browser):
    modules = [
        path.removeprefix(f"{contents.SITE_PACKAGES}/")[:-3].replace("/", ".")
        for path in contents.pltool()
        if path.endswith(".py") and not path.endswith("__.py")
    ]
    code = f"""
import json
missing = set()
for module in {modules}:
    try:
        __import__(module)
    except ModuleNotFoundError as error:
        missing.add(error.name)
json.dumps([name for name in missing if not name.startswith("pltool.")])
"""
    assert in_browser(code) == []


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (None, "There is no npm on PATH"),
        ("echo 'npm error code ENOTFOUND\nnpm error more' >&2; exit 1", "code ENOTFOUND$"),
        ("echo other > pyodide.tgz", "the registry gave another file"),
    ],
)
def test_a_failed_fetch_says_in_one_line_what_is_needed(empty_cache, stand_in, script, said):
    if script:
        stand_in("npm", script)
    with pytest.raises(PltoolError, match=f"^The live site needs .*pyodide 314.*{said}") as error:
        runtime_files()
    assert "\n" not in str(error.value)
    assert not empty_cache.exists()


def test_a_missing_pip_is_named(empty_cache, stand_in, monkeypatch):
    python = stand_in("python", "echo No module named pip >&2; exit 1")
    monkeypatch.setattr(sys, "executable", python)
    with pytest.raises(PltoolError, match=r"needs pip .* numpy 1\. .* No module named pip$"):
        Wheel("numpy", "1", "").files()


@pytest.mark.parametrize("damage", [lambda kept: kept[:-1], lambda kept: b"", bytes.swapcase])
def test_a_damaged_package_is_fetched_again(empty_cache, stand_in, tmp_path, monkeypatch, damage):
    stand_in("npm", f"echo content > a.tgz; echo fetched >> {tmp_path}/log")
    monkeypatch.setattr(NpmPackage, "_unpack", lambda self, content: content)
    package = NpmPackage("a", "1", cache.digest(b"content\n"))
    assert package.files() == package.files() == b"content\n"
    (path,) = (empty_cache / "packages").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert package.files() == b"content\n"
    assert (tmp_path / "log").read_text().count("fetched") == 2


def test_a_file_being_rewritten_is_always_whole(empty_cache):
    content = os.urandom(1_000_000)

    def rewrite(_):
        cache.write("file", content)
        return cache.read("file") == content

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(rewrite, range(40)))
    assert [path.name for path in empty_cache.iterdir()] == ["file"]


def test_a_cache_that_cannot_be_written_names_the_remedy(empty_cache):
    empty_cache.write_text("a file")
    with pytest.raises(PltoolError, match="Set PLTOOL_CACHE"):
        cache.write("packages/a", b"")
