"""The experiments in assets/presets/<lab>/NN-<name>.toml.

A preset's first comment line is its title, and the rest of that comment says what it shows.
"""

from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from pltool._engine.core.lazy import cached_property
from pltool._experiment.files import read_toml
from pltool._experiment.schema import Table
from pltool._experiment.validation import validate
from pltool._labs import LABS
from pltool._labs.common.lab import Experiment
from pltool._paths import ASSETS


@dataclass(frozen=True)
class Preset:
    name: str
    lab: str
    title: str
    point: str
    text: str

    def data(self) -> Table:
        return read_toml(self.text, self.name)

    @cached_property
    def experiment(self) -> Experiment:
        return validate(self.data())


@cache
def presets() -> dict[str, Preset]:
    """By name, in the order of the labs. A lab's first preset is what its page opens on."""
    found = {}
    for lab in LABS:
        for path in sorted((ASSETS / "presets" / lab).glob("*.toml")):
            text, name = path.read_text(encoding="utf-8"), path.stem.partition("-")[2]
            comment = takewhile(lambda line: line.startswith("#"), text.splitlines())
            title, *point = (line.removeprefix("# ") for line in comment)
            found[name] = Preset(name, lab, title, " ".join(point), text)
    return found


def presets_of(lab: str) -> list[Preset]:
    return [preset for preset in presets().values() if preset.lab == lab]
