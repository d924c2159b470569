"""The files of every release."""

import json
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/runs.jsonl"))
RUNS = {
    f"{release.name}/{run['name']}": run
    for release in RELEASES
    for run in map(json.loads, (release / "runs.jsonl").read_text("utf-8").splitlines())
}
EXPERIMENTS = {
    f"{release.name}/{path.stem}": path
    for release in RELEASES
    for path in sorted(release.glob("experiments/*.toml"))
}
SCRIPTS = [path for release in RELEASES for path in release.glob("script.py")]
