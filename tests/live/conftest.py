import json
import os
import shutil

import pytest

from pltool._live.runtime import runtime_files
from pltool._paths import PACKAGE
from tests.live.hosting import hosting

# Evaluates each message as Python. Once it has its files, it can fetch nothing.
WORKER = """
import { download, startPython } from "./scripts/live/python.js";

const started = download(new URL(".", location)).then((files) => {
  globalThis.fetch = () => Promise.reject(new Error("Python made a request."));
  return startPython(structuredClone(files));
});
onmessage = ({ data }) =>
  started
    .then((python) => postMessage({ value: python.runPython(data) }))
    .catch((error) => postMessage({ error: String(error) }));
"""
PAGE = """<!doctype html><link rel="icon" href="data:,"><script>
let worker;
function runPython(code) {
  worker ??= new Worker("worker.js", { type: "module" });
  worker.postMessage(code);
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ error: String(message) });
  });
}
</script>"""


@pytest.fixture(scope="session")
def runtime():
    if not (shutil.which("node") or os.environ.get("CI")):
        pytest.skip("Node.js is not on PATH")
    return runtime_files()


@pytest.fixture(scope="session")
def runtime_host(runtime, tmp_path_factory):
    """Serves the runtime, its scripts and a blank page, under /a/course/."""
    root = tmp_path_factory.mktemp("runtime")
    site = root / "a/course"
    shutil.copytree(PACKAGE / "_live/browser", site / "scripts/live")
    (site / "runtime").mkdir()
    for path, content in {
        **runtime,
        "worker.js": WORKER.encode(),
        "index.html": PAGE.encode(),
    }.items():
        (site / path).write_bytes(content)
    with hosting(root) as host:
        yield host


@pytest.fixture(scope="session")
def in_browser(browser, runtime_host):
    """Runs Python in Chromium. Its last expression is JSON text, which is returned as data."""
    page = browser.new_page()
    page.goto(f"{runtime_host.address}/a/course/")

    def run(code):
        answer = page.evaluate("runPython", code)
        assert "error" not in answer, answer["error"]
        return json.loads(answer["value"])

    yield run
    page.close()
