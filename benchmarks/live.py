"""The live site in Chromium, from a file server that does not compress."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import report
from benchmarks._hand import drag_rate, slider_waits
from benchmarks.app import FRAME_RATE
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from pltool._lessons import lesson_files
from pltool._lessons.reading import read_lesson
from pltool._live.runtime.packages import PYODIDE
from tests.browser.driver import chromium
from tests.live.visiting import SUB_PATH, LiveVisitor, hosted_site

TURNS = 3

_BARE = """import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1"));"""
_PYTHON = """import { download, startPython } from "%s";
const started = download(new URL("..", location)).then(startPython);
onmessage = async ({ data }) => postMessage((await started).runPython(data));"""
_ASK = """([script, message]) => new Promise((resolve) => {
    window.worker ??= new Worker(script, {type: "module"});
    worker.onmessage = ({data}) => resolve(data);
    worker.postMessage(message);
})"""
# The same text runs here and in the browser. Each run has a new seed, as if a slider had moved.
_TIMER = """
import json, time
from pltool._experiment import load
from pltool._experiment.presets import presets_of
from pltool._serving.showing import Request, prepare

def seconds(lab, seed):
    experiment = load(presets_of(lab)[0].name, [f"seed={seed}"])
    began = time.perf_counter()
    prepare(Request(experiment), None, None, lambda share: None)
    return time.perf_counter() - began
"""


def megabytes(folder, requests):
    paths = {Path(folder + line.split()[1].partition("?")[0]) for line in requests}
    files = (path / "index.html" if path.is_dir() else path for path in paths)
    return sum(path.stat().st_size for path in files if path.exists()) / 1e6


def cold_visit(browser, address, host, folder):
    """Seconds to the first picture, megabytes until then, and seconds from then to the engine."""
    visitor = LiveVisitor(browser, address, moving=True)
    host.requests.clear()
    began = time.perf_counter()
    visitor.open("/game/")
    shown = time.perf_counter()
    before = [line for line in host.requests if "/runtime/" not in line]
    visitor.page.wait_for_selector("[data-live]", timeout=120_000)
    ready = time.perf_counter()
    visitor.page.close()
    return shown - began, megabytes(folder, before), ready - shown


def bare_start(browser, address):
    page = browser.new_page()
    page.goto(f"{address}/timing/")
    began = time.perf_counter()
    page.evaluate(_ASK, ["bare.js", ""])
    seconds = time.perf_counter() - began
    page.close()
    return seconds


def measure_start(browser, address, host, folder):
    turns = [
        [*cold_visit(browser, address, host, folder), bare_start(browser, address)]
        for _ in range(TURNS)
    ]
    picture, size, ready, bare = np.median(turns, axis=0)
    report("first picture, on a cold visit", picture, "s", at_most=1.5)
    report("  downloaded for it", size, "MB", at_most=1)
    report("from then until the engine is ready", ready, "s")
    report("  over the bare runtime's start", ready / bare, "×", at_most=2)


def measure_tour(browser, address, host, folder):
    host.requests.clear()
    visitor = LiveVisitor(browser, address).open("/").wait_until_live()
    waits = []
    for lab in LABS:
        began = time.perf_counter()
        visitor.go_to(lab)
        visitor.wait_until_live().wait_for_picture()
        waits.append(time.perf_counter() - began)
    report("moving to another lab, median", np.median(waits), "s")
    waits = []
    for slug, path in lesson_files().items():
        for number, step in enumerate(read_lesson(path).steps, start=1):
            began = time.perf_counter()
            if step.data:
                visitor.follow(f"/lessons?lesson={slug}&step={number}")
                visitor.page.get_by_text(f"Step {number} of").wait_for()
                waits.append(time.perf_counter() - began)
    report("moving to another step, median", np.median(waits), "s")
    report("downloaded for all pages", megabytes(folder, host.requests), "MB", at_most=12)
    visitor.page.close()


def measure_runs(browser, address):
    page, names = browser.new_page(), {}
    page.goto(f"{address}/timing/")
    page.evaluate(_ASK, ["python.js", _TIMER])
    exec(_TIMER, names)
    for lab in LABS:
        there = f"json.dumps(seconds({lab!r}, %d))"
        pairs = [
            (json.loads(page.evaluate(_ASK, ["", there % seed])), names["seconds"](lab, seed))
            for seed in range(12)
        ]
        ours, native = np.min(pairs, axis=0)
        report(f"{lab}: a run over its native time", ours / native, "×", at_most=2)
    page.close()


def measure_following(browser, address):
    visitor = LiveVisitor(browser, address, moving=True).open("/game/").wait_until_live()
    report("/game: slider to picture", np.median(slider_waits(visitor), axis=0)[0], "s")
    report("/game, dragging the start: runs a second", drag_rate(visitor, "start"))
    visitor.follow(link_to(load("lens")))
    visitor.settle()
    visitor.unfold("Exact values")
    text = visitor.page.get_by_role("textbox", name="The experiment as TOML")
    text.fill(text.input_value().replace("rounds = 300", "rounds = 100000"))
    text.blur()
    rate = visitor.player.evaluate(FRAME_RATE)
    assert visitor.status.get_by_role("progressbar").is_visible(), "the run ended too soon"
    report("playing while it computes: frames a second", rate, at_least=55)
    visitor.page.close()


def add_timing_scripts(site):
    (script,) = site.glob("scripts/**/python.js")
    files = PYODIDE.files() | {
        "index.html": b"",
        "bare.js": _BARE.encode(),
        "python.js": (_PYTHON % f"../{script.relative_to(site).as_posix()}").encode(),
    }
    (site / "timing").mkdir()
    for name, content in files.items():
        (site / "timing" / name).write_bytes(content)


def main():
    with tempfile.TemporaryDirectory() as folder, hosted_site(folder) as (host, address):
        site = Path(folder + SUB_PATH)
        sizes = (path.stat().st_size for path in site.rglob("*") if path.is_file())
        report("the site's folder", sum(sizes) / 1e6, "MB")
        add_timing_scripts(site)
        with chromium() as browser:
            measure_start(browser, address, host, folder)
            measure_tour(browser, address, host, folder)
            measure_runs(browser, address)
            measure_following(browser, address)
