import os
import re
from collections import defaultdict
from urllib.parse import quote
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from pltool._experiment.links import MAX_LINK_LENGTH
from tests.browser.driver import Visitor
from tests.browser.replicas import NGINX, behind_nginx
from tests.browser.test_fairness import download, upload
from tests.support import soon


def take_a_new_seat(address, log):
    with build_opener(ProxyHandler({})).open(f"{address}/_stcore/health") as response:
        (seat,) = re.findall(r"pltool_seat=(\w+)", str(response.headers))
    # nginx logs a request only after it has answered.
    assert soon(lambda: seat in log.read_text())


def open_the_longest_link(visitor):
    """Its padding is a comment in a value, of letters that take nine bytes each to send."""
    padding = quote("#" + "≥" * (MAX_LINK_LENGTH - 30))
    visitor.open(f"/descent?steps=17{padding}&version=1")
    expect(visitor.player).to_have_attribute("data-frames", "18")


@pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="nginx is not installed")
@pytest.mark.thorough
def test_behind_nginx_a_visitor_keeps_to_one_of_two_servers(browser, tab):
    with behind_nginx() as (address, log):
        visitor = Visitor(browser, address, page=tab).open("/fairness")
        assert download(visitor, "model").stat().st_size > 0
        visitor.choose("Data", "Your own table")
        upload(visitor, 400)
        expect(visitor.page.get_by_role("combobox", name="Label")).to_be_visible()
        open_the_longest_link(visitor)
        visitor.leave()
        for _ in range(40):
            take_a_new_seat(address, log)
        servers = defaultdict(set)
        for seat, server in map(str.split, log.read_text().splitlines()):
            servers[seat].add(server)
    assert len(servers) == 41
    assert {len(used) for used in servers.values()} == {1}
    assert len(set.union(*servers.values())) == 2
