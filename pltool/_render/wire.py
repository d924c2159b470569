"""A scene as bytes: the length of a JSON header, the header, then float32 arrays."""

import hashlib
import json
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import numpy as np

from pltool._render.thinning import choose_frames, with_extremes
from pltool._scene import Band, Grids, Moving, Scene, Trail
from pltool._scene.algorithm import ALGORITHM, Algorithm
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


def _numbers_per_tick(node: Any) -> int:
    if isinstance(node, Moving):
        return int(node.rows[0].size)
    if isinstance(node, Algorithm):  # its few numbers must not cost the picture any frames
        return 0
    if is_dataclass(node):
        node = vars(node)
    if isinstance(node, Mapping):
        node = list(node.values())
    if not isinstance(node, list | tuple):
        return 0
    return sum(_numbers_per_tick(each) for each in node if type(each) not in _PLAIN)


def _centred(node: Any) -> dict[str, Any]:
    """Grids travel less their offsets, or float32 would blur a function such as 10⁶ + x²."""
    if not isinstance(node, Grids):
        return {}
    finite = [grid[np.abs(grid) < _LARGEST] for grid in node.values]
    offsets = [float(np.clip(0, each.min(), each.max())) if each.size else 0.0 for each in finite]
    return {"values": node.values - np.reshape(offsets, (-1, 1, 1)), "offsets": offsets}


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self.blocks: list[bytes] = []
        self._offsets: dict[bytes, int] = {}
        self._length = 0
        self._clock = scene.clock.rows
        self._frames = choose_frames(len(self._clock), _numbers_per_tick(scene))

    def describe(self, node: Any) -> Any:
        if isinstance(node, Moving):
            return {**self._array(node.rows[self._frames]), "moving": True}
        if isinstance(node, np.ndarray):
            return self._array(node)
        if is_dataclass(node):
            fields = {**vars(node), **self._thinned(node), **_centred(node)}
            return {"type": type(node).__name__.lower(), **self.describe(fields)}
        if isinstance(node, Mapping):
            return {
                key: value if type(value) in _PLAIN else self.describe(value)
                for key, value in node.items()
            }
        if isinstance(node, Sequence) and not isinstance(node, str):
            return [item if type(item) in _PLAIN else self.describe(item) for item in node]
        return node.item() if isinstance(node, np.generic) else node

    def _thinned(self, mark: Any) -> dict[str, Numbers]:
        """Curves keep more ticks than there are frames; `stops` finds each frame among them."""
        if isinstance(mark, Trail):
            series = {"x": self._clock if mark.x is None else mark.x, "y": mark.y}
        elif isinstance(mark, Band):
            series = {"x": self._clock, "lower": mark.lower, "upper": mark.upper}
        else:
            return {}
        kept = with_extremes(self._frames, *(s for s in series.values() if s is not self._clock))
        thinned = {name: values[kept] for name, values in series.items()}
        return {**thinned, "stops": np.searchsorted(kept, self._frames)}

    def _array(self, values: Numbers) -> dict[str, Any]:
        drawn = values
        if not np.abs(values).max(initial=0) <= _LARGEST:
            drawn = np.where(np.isfinite(values), np.clip(values, -_LARGEST, _LARGEST), np.nan)
        block = drawn.astype("<f4").tobytes()
        if block not in self._offsets:
            self._offsets[block] = self._length
            self.blocks.append(block)
            self._length += len(block)
        return {"type": "array", "offset": self._offsets[block], "shape": values.shape}
