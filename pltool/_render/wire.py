"""A scene as bytes: the length of a JSON header, the header, then float32 arrays."""

import hashlib
import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pltool._render.thinning import choose_frames, with_extremes
from pltool._scene import Band, Grids, Moving, Scene, Trail
from pltool._scene.algorithm import ALGORITHM
from pltool._scene.marks import Numbers

_LARGEST = 1e30
_PLAIN = frozenset({str, int, float, bool, type(None)})
"""Most of a scene is of these types, so they are tested for first."""


@dataclass(frozen=True)
class Playback:
    """How the player is to show a scene."""

    editable: bool = False
    """Whether clicks and drags can change the experiment."""
    playthrough: int = 0
    """A new one starts over. Otherwise a new run keeps the playhead, zoom and play state."""
    present: bool = False
    round: int | None = None
    """Where a playthrough opens, paused."""
    held: bool = False
    """Stays on the first tick and hides what is to come, while a student predicts it."""
    previews: str = ""
    """The address at which the app gives previews of this figure."""
    failed_runs: int = 0
    """A new count has the same scene delivered again, in place of the failed run's preview."""


def _json(value: Any) -> bytes:
    return json.dumps(value, allow_nan=False, separators=(",", ":")).encode()


def _with_length(text: bytes) -> bytes:
    return struct.pack("<I", len(text)) + text


def with_playback(scene: bytes, playback: Playback) -> bytes:
    """What the player takes: the playback settings, and then an encoded scene."""
    return _with_length(_json(vars(playback))) + scene


def encode(scene: Scene) -> bytes:
    if ALGORITHM not in " ".join(scene.layout).split():
        scene = replace(scene, algorithm=None)
    writer = _Writer(scene)
    header, body = _json(writer.describe(scene)), b"".join(writer.blocks)
    run = hashlib.sha1(header + body).hexdigest()[:12]
    return _with_length(header[:-1] + f',"run":"{run}"}}'.encode()) + body


def _numbers_per_tick(scene: Scene) -> int:
    """The algorithm's few numbers are left out, since they must not cost the picture any frames."""
    views = [view for panel in scene.panels.values() for view in panel]
    marks = [mark for view in views for mark in (*view.marks, *view.when_lit)]
    surfaces = [mark.surface for mark in marks if hasattr(mark, "surface")]
    parts = [part for holder in (*marks, *surfaces) for part in vars(holder).values()]
    parts += [scene.clock, scene.caption.choice, *scene.caption.values.values()]
    return sum(int(part.rows[0].size) for part in parts if type(part) is Moving)


def _centred(grids: Grids) -> dict[str, Any]:
    """Grids travel less their offsets, or float32 would blur a function such as 10⁶ + x²."""
    finite = [grid[np.abs(grid) < _LARGEST] for grid in grids.values]
    offsets = [float(min(max(0, each.min()), each.max())) if each.size else 0.0 for each in finite]
    return {"values": grids.values - np.reshape(offsets, (-1, 1, 1)), "offsets": offsets}


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self.blocks: list[bytes] = []
        self._offsets: dict[bytes, int] = {}
        self._length = 0
        self._clock = scene.clock.rows
        self._frames = choose_frames(len(self._clock), _numbers_per_tick(scene))

    def describe(self, node: Any) -> Any:
        if type(node) in (list, tuple):
            return [item if type(item) in _PLAIN else self.describe(item) for item in node]
        if isinstance(node, np.ndarray):
            return self._array(node)
        if isinstance(node, Moving):
            return self._array(self._at(self._frames, node.rows)) | {"moving": True}
        if hasattr(node, "__dataclass_fields__"):
            return self._table({"type": type(node).__name__.lower()} | self._fields(node))
        if isinstance(node, Mapping):
            return self._table(dict(node))
        if isinstance(node, Sequence) and not isinstance(node, str):
            return self.describe(list(node))
        return node.item() if isinstance(node, np.generic) else node

    def _table(self, table: dict[str, Any]) -> dict[str, Any]:
        for key, value in table.items():
            if type(value) not in _PLAIN:
                table[key] = self.describe(value)
        return table

    def _fields(self, node: Any) -> dict[str, Any]:
        if isinstance(node, Trail):
            x = self._clock if node.x is None else node.x
            return vars(node) | self._thinned(x=x, y=node.y)
        if isinstance(node, Band):
            return vars(node) | self._thinned(x=self._clock, lower=node.lower, upper=node.upper)
        return vars(node) | _centred(node) if isinstance(node, Grids) else vars(node)

    def _thinned(self, **series: Numbers) -> dict[str, Numbers]:
        """Curves keep more ticks than there are frames; `stops` finds each frame among them."""
        kept = with_extremes(self._frames, *(s for s in series.values() if s is not self._clock))
        thinned = {name: self._at(kept, values) for name, values in series.items()}
        return thinned | {"stops": kept.searchsorted(self._frames)}

    @staticmethod
    def _at(ticks: Numbers, rows: Numbers) -> Numbers:
        return rows if len(ticks) == len(rows) else rows.take(ticks, axis=0)

    def _array(self, values: Numbers) -> dict[str, Any]:
        drawn = values
        if values.dtype.kind == "f" and not np.abs(values).max(initial=0) <= _LARGEST:
            drawn = np.where(np.isfinite(values), values.clip(-_LARGEST, _LARGEST), np.nan)
        block = drawn.astype("<f4").tobytes()
        if block not in self._offsets:
            self._offsets[block] = self._length
            self.blocks.append(block)
            self._length += len(block)
        return {"type": "array", "offset": self._offsets[block], "shape": values.shape}
