"""The real server and a real browser, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from pltool._labs import COURSE, LABS

CHROMIUM = os.environ.get("PLTOOL_CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PATIENCE_MS = 30_000
QUIET_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@contextmanager
def serving(command=(sys.executable, "-m", "pltool", "--no-browser", "--port"), cwd=None):
    """Runs the command with a free port as its last argument, and yields the address."""
    port = free_port()
    process = subprocess.Popen([*command, str(port)], cwd=cwd, stdout=subprocess.DEVNULL)
    try:
        wait_until_listening(process, port)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until_listening(process, port):
    deadline = time.monotonic() + 60
    while not _listening(port):
        assert process.poll() is None, "the server stopped"
        assert time.monotonic() < deadline, "the server did not start"
        time.sleep(0.02)


def _listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium(*flags):
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*QUIET_FLAGS, *flags])


class Visitor:
    """One browser tab on the app. Its pictures start still, unless `moving`."""

    def __init__(
        self, browser, address, width=1366, height=768, page=None, moving=False, **options
    ):
        self.address = address
        self.page = page or browser.new_page(**options)
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.emulate_media(reduced_motion="no-preference" if moving else "reduce")
        self.player = self.page.get_by_test_id("pltool-player").first
        self.sidebar = self.page.get_by_test_id("stSidebar")
        self.errors, self.requests = [], []
        self._listeners = {
            "pageerror": lambda error: self.errors.append(error),
            "request": lambda request: self.requests.append(request.url),
        }
        for event, listener in self._listeners.items():
            self.page.on(event, listener)

    def leave(self):
        """Leaves the tab blank for another visitor."""
        for event, listener in self._listeners.items():
            self.page.remove_listener(event, listener)
        self.page.goto("about:blank")
        self.page.emulate_media(color_scheme="light")

    def open(self, link, patience_ms=PATIENCE_MS):
        self.page.goto(self.address + link)
        self.wait_for_picture(patience_ms)
        return self

    def wait_for_picture(self, patience_ms=PATIENCE_MS):
        self.page.wait_for_selector("[data-testid=pltool-player][data-run]", timeout=patience_ms)

    def state(self, name):
        return self.player.get_attribute(f"data-{name}")

    @contextmanager
    def new_run(self):
        """Waits, on leaving, until the page has drawn a different run and finished updating."""
        before = self.state("run")
        yield
        # A lesson's next step draws its own player while the last one is still on the page.
        other = f'[data-testid=pltool-player][data-run]:not([data-run="{before}"])'
        other += ":not([data-preview])"
        expect(self.page.locator(other)).to_have_count(1)
        self.settle()

    def settle(self):
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-script-state", "notRunning")
        # A widget whose script is still loading would move the page under the next click.
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)

    def wait_for_link(self, holds):
        """Until the address bar's link passes a test, and the page has caught up with it."""
        self.page.wait_for_url(lambda link: bool(holds(link)), wait_until="commit")
        self.settle()

    def go_to(self, lab):
        """By the navigation bar."""
        part = next(part for part, names in COURSE.items() if lab in names)
        self.page.get_by_test_id("stTopNavSection").filter(has_text=part).last.click()
        self.page.get_by_role("menuitem", name=LABS[lab].title, exact=True).click()

    def nudge(self, label, key="ArrowRight"):
        self.page.get_by_role("slider", name=label).press(key)

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).first.click()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")

    def unfold(self, title):
        self.sidebar.get_by_text(title, exact=True).first.click()

    def seek(self, frame):
        self.player.get_by_role("slider", name="Timeline").fill(str(frame))
        expect(self.player).to_have_attribute("data-frame", str(frame))

    def unfold_charts(self):
        for fold in self.player.get_by_role("button", name="more charts").all():
            fold.click()

    def panel(self, key):
        return self.player.locator(f"[data-panel={key}]")

    def pixel(self, key, x, y):
        """Where the point (x, y) of a panel's plot is on the page."""
        return self.panel(key).evaluate(
            """({panel: {canvas, plot}}, [x, y]) => {
                const {left, top} = canvas.getBoundingClientRect();
                return [left + plot.x.pixel(x), top + plot.y.pixel(y)];
            }""",
            [x, y],
        )

    def drag(self, key, source, target):
        self.page.mouse.move(*self.pixel(key, *source))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(key, *target), steps=5)
        self.page.mouse.up()
