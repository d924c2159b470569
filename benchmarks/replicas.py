"""How large a class one server holds on /game, and two servers behind nginx."""

import asyncio
from itertools import count

import numpy as np

from benchmarks import report
from benchmarks.classroom import LONGEST_WAIT, hold_class
from tests.browser.driver import serving
from tests.browser.replicas import NGINX, behind_nginx


def largest_class(address, first, more):
    """Grows the class until its 95th percentile passes the target."""
    held = 0
    for students in count(first, more):
        waits = asyncio.run(hold_class(address, ["/game"], students))
        slow = np.percentile(waits, 95)
        report(f"  {students} students: 95th percentile", slow, "s")
        if slow > LONGEST_WAIT:
            return held
        held = students


def main():
    with serving() as address:
        report("students that one server holds", largest_class(address, 30, 10))
    if NGINX is None:
        print("  two servers are skipped: they need nginx")
        return
    with behind_nginx() as (address, _):
        report("students that two servers hold", largest_class(address, 50, 10))
