"""How large a class one server holds on /game, and two servers behind nginx."""

import asyncio

import numpy as np

from benchmarks import report
from benchmarks.classroom import LONGEST_WAIT, hold_class
from tests.browser.driver import serving
from tests.browser.replicas import NGINX, behind_nginx


def largest_class(address, students):
    """Grows the class by half at a time, until its 95th percentile passes the target."""
    held = 0
    while True:
        waits = asyncio.run(hold_class(address, ["/game"], students))[:, 0]
        slow = np.percentile(waits, 95)
        report(f"  {students} students: 95th percentile", slow, "s")
        if slow > LONGEST_WAIT:
            return held
        held, students = students, round(1.5 * students)


def main():
    with serving() as address:
        held = largest_class(address, 32)
    report("students that one server holds", held)
    if NGINX is None:
        print("  two servers are skipped: they need nginx")
        return
    with behind_nginx() as (address, _):
        report("students that two servers hold", largest_class(address, max(held, 32)))
