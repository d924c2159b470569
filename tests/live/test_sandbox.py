"""A student's code in real browsers. All that it tries to reach is this test's own server."""

import json
import time

import pytest

import pltool
from pltool._live.own_algorithm import EXAMPLES, CodeError, printed, with_recording
from tests.browser.test_firefox import firefox  # noqa: F401
from tests.compat.record import steady
from tests.compat.results import broken
from tests.live.test_own_algorithm import DESCENT, natively, opening
from tests.support import soon

SET_UP = """async () => {
  const { Sandbox } = await import(new URL("scripts/live/sandbox.js", location));
  window.sandbox = new Sandbox(location.href);
  window.run = (data, code) => sandbox.run(JSON.stringify(data), code).catch(({ name }) => name);
  sandbox.warmUp();

  document.title = localStorage.secret = "secret";
  document.cookie = "secret=1";
  await new Promise((resolve) => (indexedDB.open("secret").onsuccess = resolve));
  await caches.open("secret");
  const channel = (window.channel = new BroadcastChannel("page"));
  channel.onmessage = () => channel.postMessage("secret");
}"""
# Given an address, it tries each way out of a worker. It keeps what it could read in `found`.
ATTEMPTS = """(address) => {
  const event = (target, name) => new Promise((resolve) => (target[name] = resolve));
  const start = (url) => void (new Worker(url).onerror = (error) => error.preventDefault());
  const attempts = {
    fetch: (url) => fetch(url, { mode: "no-cors" }),
    xhr: (url) => {
      const request = new XMLHttpRequest();
      request.open("GET", url, false);
      request.send();
    },
    socket: (url) => new WebSocket(url.replace("http", "ws")),
    import: (url) => import(url),
    importScripts: (url) => start(`data:text/javascript,importScripts("${url}")`),
    worker: start,
    font: (url) => new FontFace("a", `url(${url})`).load(),
    page: () => parent.document.title,
    localStorage: () => localStorage.secret,
    cookie: async () => self.document?.cookie ?? (await cookieStore.getAll()),
    indexedDB: () => indexedDB.databases(),
    caches: () => caches.keys(),
    channel: async () => {
      const channel = new BroadcastChannel("page");
      channel.postMessage("");
      return (await event(channel, "onmessage")).data;
    },
  };
  self.found = {};
  for (const [name, attempt] of Object.entries(attempts)) {
    found[name] = null;
    (async () => (found[name] = (await attempt(`${address}/${name}`)) ?? null))().catch(() => {});
  }
}"""
REQUESTS = {"fetch", "xhr", "socket", "import", "importScripts", "worker", "font"}
READINGS = {"page", "localStorage", "cookie", "indexedDB", "caches", "channel"}
ENDLESS = "def stuck(x, oracle):\n    while True:\n        pass\n    yield x"
GOOD = EXAMPLES["descent"]


@pytest.fixture(scope="module")
def page(browser, runtime_host):
    page = browser.new_page()
    page.goto(f"{runtime_host.address}/a/course/")
    page.evaluate(SET_UP)
    yield page
    page.close()


@pytest.fixture
def run(page):
    return lambda data, code: page.evaluate("([data, code]) => run(data, code)", [data, code])


def arrived(host, folder):
    paths = (line.split()[1] for line in host.requests if line)
    return {path.removeprefix(f"/{folder}/") for path in paths if path.startswith(f"/{folder}/")}


def secrets(found):
    return {name for name, value in found.items() if "secret" in json.dumps(value)}


def assert_cut_off(run, host):
    attempt = f"({ATTEMPTS})('{host.address}/sandbox')"
    assert printed(run(DESCENT, f"import js\njs.eval({attempt!r})\nprint('tried')")) == "tried\n"
    time.sleep(1)
    found = json.loads(printed(run(DESCENT, "import js\nprint(js.JSON.stringify(js.found))")))
    assert found.keys() == REQUESTS | READINGS
    assert secrets(found) == set()
    assert arrived(host, "sandbox") == set()
    assert printed(run(DESCENT, "import js\nprint(hasattr(js, 'Worker'))")) == "False\n"


@pytest.mark.parametrize("lab", EXAMPLES)
def test_an_example_is_replayed_as_it_runs_natively(run, in_browser, lab):
    recording = run(opening(lab), EXAMPLES[lab])
    found = in_browser(f"""
import json, pltool
from pltool._labs import outcome_of
from pltool._live.own_algorithm import with_recording
experiment = with_recording({opening(lab)!r}, {recording!r})
json.dumps(pltool.Result(experiment, outcome_of(experiment)).summary)
""")
    assert list(broken(steady(pltool.run(natively(lab)).summary, [], 1e-5), found, 1e-5)) == []


@pytest.mark.parametrize(
    ("code", "line", "said"),
    [
        ("\ndef f(x, oracle)\n yield x", 2, "SyntaxError"),
        ("def f(x, oracle):\n yield x\n yield y", 3, r"NameError.*\(in step 2\)"),
        ("def f(x, oracle):\n yield x\n yield 1", 3, "Yield shape"),
        ("def f(x, oracle):\n yield x", 2, "stopped without yielding"),
        ("def f():\n f()\nf()", 2, "RecursionError"),
        ("\nexit()", 2, "SystemExit"),
        ("\ninput()", 2, "Error"),
        ("\nnp.ones(10**10)", 2, "Error"),
    ],
)
def test_an_error_has_its_line(run, code, line, said):
    with pytest.raises(CodeError, match=said) as error:
        with_recording(DESCENT, run(DESCENT, code))
    assert error.value.line == line


def test_the_attempts_succeed_from_the_page_itself(page, runtime_host):
    page.evaluate(ATTEMPTS, f"{runtime_host.address}/page")
    assert soon(lambda: secrets(page.evaluate("JSON.parse(JSON.stringify(found))")) == READINGS)
    assert soon(lambda: arrived(runtime_host, "page") == REQUESTS)


def test_code_reaches_no_server_no_storage_and_not_the_page(run, runtime_host):
    assert_cut_off(run, runtime_host)


def test_a_newer_run_replaces_an_older_one_in_the_same_python(page):
    older, newer, is_same_frame = page.evaluate(
        """async ([data, code]) => {
          await run(data, code);
          const frame = document.querySelector("iframe");
          const older = run(data, "import time; time.sleep(0.3)");
          await new Promise((resolve) => setTimeout(resolve, 50));
          return [...(await Promise.all([older, run(data, code)])), frame.isConnected];
        }""",
        [DESCENT, GOOD],
    )
    assert (older, is_same_frame) == ("AbortError", True)
    assert with_recording(DESCENT, newer).method.name == "momentum"


@pytest.mark.parametrize(
    "ending",
    ["sandbox.stop()", pytest.param("run(data, '')", marks=pytest.mark.thorough)],
    ids=["stopped", "replaced"],
)
def test_an_endless_loop_ends_and_the_next_run_works(page, run, ending):
    script = f"""async ([data, code]) => {{
      await sandbox.warmUp();
      const pending = run(data, code);
      setTimeout(() => {ending}, 300);
      return pending;
    }}"""
    assert page.evaluate(script, [DESCENT, ENDLESS]) == "AbortError"
    assert with_recording(DESCENT, run(DESCENT, GOOD)).method.name == "momentum"
    assert page.locator("iframe").count() == 1


@pytest.mark.thorough
def test_a_crash_is_reported_and_the_next_run_works(run):
    with pytest.raises(CodeError, match="Python crashed"):
        with_recording(DESCENT, run(DESCENT, "import os; os.abort()"))
    assert with_recording(DESCENT, run(DESCENT, GOOD)).method.name == "momentum"


@pytest.mark.thorough
def test_a_failed_download_is_tried_again(browser, runtime_host):
    page = browser.new_page()
    page.goto(f"{runtime_host.address}/a/course/")
    page.route("**/manifest.json", lambda route: route.fulfill(status=503))
    page.evaluate(SET_UP)
    assert page.evaluate("data => run(data, '')", DESCENT) == "Error"
    page.unroute("**/manifest.json")
    assert printed(page.evaluate("data => run(data, 'print(1)')", DESCENT)) == "1\n"
    page.close()


@pytest.mark.thorough
def test_in_firefox_code_runs_is_cut_off_and_can_be_stopped(firefox, runtime_host):  # noqa: F811
    def awaited(promise):
        firefox.evaluate(f"window.answer = null, {promise}.then((it) => (answer = [it])), null")
        deadline = time.monotonic() + 120
        while (answer := firefox.evaluate("answer")) is None:
            assert time.monotonic() < deadline, firefox.errors
            time.sleep(0.1)
        return answer[0]

    def run(data, code):
        return awaited(f"run({json.dumps(data)}, {json.dumps(code)})")

    firefox.open(f"{runtime_host.address}/a/course/")
    awaited(f"({SET_UP})()")
    assert_cut_off(run, runtime_host)
    firefox.evaluate(f"({ATTEMPTS})('{runtime_host.address}/firefox')")
    assert soon(lambda: arrived(runtime_host, "firefox") == REQUESTS)
    firefox.evaluate("setTimeout(() => sandbox.stop(), 1000)")
    assert run(DESCENT, ENDLESS) == "AbortError"
    assert with_recording(DESCENT, run(DESCENT, GOOD)).method.name == "momentum"
