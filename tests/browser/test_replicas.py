import os
import re
from collections import defaultdict
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from tests.browser.driver import Visitor
from tests.browser.replicas import NGINX, behind_nginx
from tests.browser.test_fairness import download, upload
from tests.support import soon


def take_a_new_seat(address, log):
    with build_opener(ProxyHandler({})).open(f"{address}/_stcore/health") as response:
        (seat,) = re.findall(r"pltool_seat=(\w+)", str(response.headers))
    # nginx logs a request only after it has answered.
    assert soon(lambda: seat in log.read_text())


@pytest.mark.skipif(not (NGINX or os.environ.get("CI")), reason="nginx is not installed")
def test_behind_nginx_a_visitor_keeps_to_one_of_two_servers(browser, tab):
    with behind_nginx() as (address, log):
        visitor = Visitor(browser, address, page=tab).open("/fairness")
        assert download(visitor, "model").stat().st_size > 0
        visitor.choose("Data", "Your own table")
        upload(visitor, 400)
        expect(visitor.page.get_by_role("combobox", name="Label")).to_be_visible()
        visitor.leave()
        for _ in range(40):
            take_a_new_seat(address, log)
        servers = defaultdict(set)
        for seat, server in map(str.split, log.read_text().splitlines()):
            servers[seat].add(server)
    assert len(servers) == 41
    assert {len(used) for used in servers.values()} == {1}
    assert len(set.union(*servers.values())) == 2
