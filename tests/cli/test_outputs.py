"""Outputs are all old or all new, and Excel neither garbles them nor makes us lose them."""

import codecs
import errno
import os
from pathlib import Path

import pandas as pd
import pytest

from pltool._cli.outputs import write_files
from pltool._experiment import load
from pltool._labs import outcome_of
from pltool._serving import downloads

RUN = "run", "flip", "--set"
SWEEP = "sweep", "flip", "--vary", "rounds=2,3,4"


@pytest.fixture
def locked(monkeypatch):
    """Paths that can be neither moved nor replaced, as on Windows while Excel has them open."""
    paths, replace = set(), os.replace

    def refusing(source, target):
        if paths & {Path(source), Path(target)}:
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    return paths


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("name", ["experiment.toml", "summary.json", "trace.csv"])
def test_a_locked_file_keeps_the_old_run_and_the_new_one_goes_beside_it(
    command, tmp_path, locked, name
):
    out = tmp_path / "out"
    command(*RUN, "rounds=3", "--out", tmp_path / "expected")
    command(*RUN, "rounds=2", "--out", out)
    old = contents(out)
    locked.add(out / name)
    for spare in (out / "new", out / "new-2"):
        status, _, complaint = command(*RUN, "rounds=3", "--out", out)
        assert (status, f"{name} cannot" in complaint, f"{spare}." in complaint) == (2, True, True)
        assert (contents(out), contents(spare)) == (old, contents(tmp_path / "expected"))
    locked.clear()
    assert command(*RUN, "rounds=3", "--out", out)[0] == 0
    assert contents(out) == contents(tmp_path / "expected")


@pytest.mark.parametrize("moves", range(1, 6))
def test_old_and_new_never_stand_together_and_ctrl_c_restores_the_old(tmp_path, monkeypatch, moves):
    write_files(tmp_path, dict.fromkeys("ab", "old"))
    replace, seen = os.replace, []

    def interrupted(source, target):
        replace(source, target)
        seen.append({text for name, text in contents(tmp_path).items() if name in "abc"})
        if len(seen) == moves:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(tmp_path, dict.fromkeys("abc", "new"))
    assert contents(tmp_path) == dict.fromkeys("ab", b"old")
    assert max(map(len, seen)) == 1


def test_a_sweep_whose_table_stays_locked_keeps_every_row(command, tmp_path, locked):
    (table := tmp_path / "sweep.csv").write_text("old")
    locked.add(table)
    status, _, complaint = command(*SWEEP, "--out", tmp_path)
    (spare,) = set(tmp_path.iterdir()) - {table}
    assert (status, str(spare) in complaint, table.read_text()) == (2, True, "old")
    assert pd.read_csv(spare)["rounds"].tolist() == [2, 3, 4]


def test_a_sweep_whose_table_is_closed_in_time_ends_as_usual(
    command, tmp_path, locked, monkeypatch
):
    (table := tmp_path / "sweep.csv").write_text("old")
    locked.add(table)

    def run(experiment):
        if experiment.rounds == 4:
            assert len(contents(tmp_path)) == 2
            locked.clear()
        return outcome_of(experiment)

    monkeypatch.setattr("pltool._sweep.rows.outcome_of", run)
    assert command(*SWEEP, "--out", tmp_path)[0] == 0
    assert (list(tmp_path.iterdir()), len(pd.read_csv(table))) == ([table], 3)


def test_csv_alone_has_a_byte_order_mark(tmp_path):
    write_files(tmp_path, dict.fromkeys(("a.csv", "b.CSV", "c.json"), "θ"))
    plain = "θ".encode()
    marked = codecs.BOM_UTF8 + plain
    assert contents(tmp_path) == {"a.csv": marked, "b.CSV": marked, "c.json": plain}
    experiment = load("flip")
    assert downloads.trace(outcome_of(experiment)).encode().startswith(codecs.BOM_UTF8)


@pytest.mark.parametrize("name", ["fig.eps", "fig.JPG", "run.csv"])
def test_a_page_is_not_exported_under_another_formats_name(command, tmp_path, name):
    status, _, complaint = command("export", "lens", "--out", tmp_path / name)
    assert (status, ".html" in complaint, contents(tmp_path)) == (2, True, {})
