"""When the machine or the user gets in the way: one line, and no half-written file."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from pltool._cli import experiments

ROOT = Path(__file__).parents[2]


def complaint_of(*arguments, program=("-m", "pltool"), **options):
    done = subprocess.run(
        [sys.executable, *program, *arguments],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    (line,) = done.stderr.splitlines()
    return done.returncode, line


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


def test_a_disk_that_fills_during_the_last_file_leaves_the_old_outputs(command, tmp_path):
    command("run", "flip", "--out", tmp_path)
    before = contents(tmp_path)
    status, line = complaint_of(
        *("run", "adversary", "--out", tmp_path),
        # Room for the experiment and the summary, but not for the trace.
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert (status, "cannot write" in line, contents(tmp_path)) == (2, True, before)


def test_a_folder_in_the_way_of_one_file_stops_them_all(command, tmp_path):
    (tmp_path / "trace.csv").mkdir()
    status, _, line = command("run", "flip", "--out", tmp_path)
    assert (status, "is a folder" in line, contents(tmp_path)) == (2, True, {"trace.csv": False})


def test_a_closed_pipe_is_one_line():
    reader, writer = os.pipe()
    os.close(reader)
    ending = complaint_of("link", "flip", stdout=writer)
    os.close(writer)
    assert ending == (2, "pltool: the output was cut short: Broken pipe.")


def test_ctrl_c_while_the_program_loads_is_one_line():
    script = """
import sys
def interrupt(event, details):
    if event == "import" and details[0] == "numpy":
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
from pltool._cli import main
main()
"""
    assert complaint_of("list", program=("-c", script)) == (130, "pltool: interrupted.")


@pytest.mark.parametrize(
    ("fault", "status", "word"),
    [(KeyboardInterrupt, 130, "interrupted"), (MemoryError, 2, "memory")],
)
@pytest.mark.parametrize("place", [(experiments, "outcome_of"), (Path, "write_bytes")])
def test_a_fault_while_computing_or_writing_is_one_line_and_no_file(
    command, tmp_path, monkeypatch, place, fault, status, word
):
    def strike(*arguments, **options):
        raise fault

    monkeypatch.setattr(*place, strike)
    ending, _, line = command("run", "flip", "--out", tmp_path)
    assert (ending, line.count("\n"), word in line, contents(tmp_path)) == (status, 1, True, {})
