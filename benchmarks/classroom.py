"""A class on one real server: every student opens the same link, and keeps moving sliders."""

import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import psutil

from benchmarks import report
from benchmarks._released import released_tree
from benchmarks._student import Student
from pltool._experiment import load
from pltool._experiment.links import link_to
from pltool._labs import LABS
from tests.browser.driver import serving

STUDENTS = 30
SECONDS_BETWEEN_MOVES = 3, 6
SECONDS = 40
LONGEST_WAIT = 0.5


async def take_part(address, link, seed, seconds):
    """The seconds from each move to its picture, and to its whole run."""
    draw, loop = random.Random(seed), asyncio.get_running_loop()
    await asyncio.sleep(draw.uniform(0, max(SECONDS_BETWEEN_MOVES)))
    student, waits = await Student.arrive(address, link), []
    end = loop.time() + seconds
    while loop.time() < end:
        await asyncio.sleep(draw.uniform(*SECONDS_BETWEEN_MOVES))
        waits.append(await student.move_a_slider(draw))
    await student.leave()
    return waits


async def ask_too_much(address):
    """Long runs, one after another. Each has a new seed, so that no cache helps."""
    student = await Student.arrive(address, "/game")
    for seed in range(1000):
        await student.open(link_to(load("lens", ["rounds=100000", f"seed={seed}"])))


async def hold_class(address, links, students=STUDENTS, heavy=False, seconds=SECONDS):
    """The waits of all students, who are dealt the links in turn."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(students))
    for link in links:  # the lecturer has been there first
        await (await Student.arrive(address, link)).leave()
    burden = asyncio.create_task(ask_too_much(address) if heavy else asyncio.sleep(0))
    seeds = range(students**2, students**2 + students)  # a larger class makes other moves
    waits = await asyncio.gather(
        *(take_part(address, links[seed % len(links)], seed, seconds) for seed in seeds)
    )
    burden.cancel()
    with suppress(asyncio.CancelledError):
        await burden
    return np.concatenate(waits)


def megabytes(server):
    """Of the server and its workers. A page of memory that they share counts once."""
    return sum(each.memory_full_info().pss for each in [server, *server.children()]) / 1e6


def watch_memory(server, over):
    """The peak, from ten looks a second."""
    peak = 0
    while not over.wait(0.1):
        peak = max(peak, megabytes(server))
    return peak


def measure(name, links, heavy=False):
    """Gives the 95th percentile."""
    with serving() as address, ThreadPoolExecutor() as threads:
        (server,), over = psutil.Process().children(), threading.Event()
        memory = threads.submit(watch_memory, server, over)
        try:
            waits, whole = asyncio.run(hold_class(address, links, heavy=heavy)).T
        finally:
            over.set()
        report(f"{name}: median wait", np.median(waits), "s")
        report(f"{name}: 95th percentile", np.percentile(waits, 95), "s", at_most=LONGEST_WAIT)
        report("  to the whole run", np.percentile(whole, 95), "s")
        report(f"{name}: peak memory", memory.result(), "MB", at_most=400)
    return np.percentile(waits, 95)


def measure_beside_release(lab, tree):
    now = measure(f"30 on /{lab}", [f"/{lab}"])
    with serving(cwd=tree) as address:
        before = np.percentile(asyncio.run(hold_class(address, [f"/{lab}"]))[:, 0], 95)
    report("  the release's 95th percentile", before, "s")
    report("  ours over that", now / before, "×", at_most=0.5)


def main():
    with released_tree() as tree:
        for lab in ("game", "tracking", "fairness"):
            measure_beside_release(lab, tree)
    measure("30 over all labs", [f"/{lab}" for lab in LABS if lab != "projection"])
    measure("30 on /game, 1 on 100,000 rounds", ["/game"], heavy=True)
