"""A visitor to a live site, for the tests and the benchmarks."""

import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from pltool._labs import LABS
from tests.browser.driver import PATIENCE_MS, Visitor
from tests.live.hosting import hosting

SUB_PATH = "/courses/optimization"
DOUBLE_CLICK_SECONDS = 0.5


@contextmanager
def hosted_site(folder, *options):
    """Builds the site, and yields a plain file server's host with the site's address."""
    site = [sys.executable, "-m", "pltool", "site", "--live", "--out", f"{folder}{SUB_PATH}"]
    subprocess.run([*site, *options], check=True, stdout=subprocess.DEVNULL)
    with hosting(folder) as host:
        yield host, host.address + SUB_PATH


class LiveVisitor(Visitor):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.sidebar, self.status = self.page.locator("#sidebar"), self.page.locator("#status")
        self._pressed_at = 0.0

    def wait_until_live(self):
        expect(self.player).to_have_attribute("data-live", "true", timeout=120_000)
        return self

    def settle(self):
        expect(self.status).to_be_hidden()

    def follow(self, link, patience_ms=PATIENCE_MS):
        """As by Back or by a link in the page, so that the engine stays."""
        self.page.evaluate(
            "(to) => { history.pushState(null, '', to); dispatchEvent(new Event('popstate')); }",
            self.address + link.replace("?", "/?", 1),
        )
        self.wait_for_picture(patience_ms)

    def go_to(self, lab):
        self.page.get_by_role("navigation").get_by_text(LABS[lab].title, exact=True).click()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.select_option(label=option)

    def press(self, name):
        """Never so soon after the last press that the page would take it for a double click."""
        time.sleep(max(0, self._pressed_at + DOUBLE_CLICK_SECONDS - time.monotonic()))
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self._pressed_at = time.monotonic()

    def expect_text(self, text):
        expect(self.page.locator("main")).to_contain_text(text)
