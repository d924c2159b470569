"""Choosing what to draw of a long run, without hiding its extremes."""

import numpy as np

from pltool._scene.marks import Numbers

_MOST_FRAMES = 600
_FEWEST_FRAMES = 60
_MOST_MOVING_NUMBERS = 50_000
_BUCKETS = 250


def choose_frames(ticks: int, numbers_per_tick: int) -> Numbers:
    """The ticks at which the playhead can rest. Early ones are dense, since most happens there."""
    count = int(np.clip(_MOST_MOVING_NUMBERS // numbers_per_tick, _FEWEST_FRAMES, _MOST_FRAMES))
    if ticks <= count:
        return np.arange(ticks)
    share = np.linspace(0, 1, count)
    return np.round((count - 1) * share + (ticks - count) * share**3).astype(int)


def with_extremes(frames: Numbers, *series: Numbers) -> Numbers:
    """The frames, and the ticks at which any series is highest or lowest in its stretch."""
    ticks = len(series[0])
    if ticks == len(frames):
        return frames
    width = -(-ticks // _BUCKETS)
    kept = [frames]
    for values in series:
        padded = np.pad(np.nan_to_num(values), (0, -ticks % width), mode="edge").reshape(-1, width)
        starts = np.arange(len(padded)) * width
        kept += [starts + padded.argmin(axis=1), starts + padded.argmax(axis=1)]
    return np.unique(np.concatenate(kept))
