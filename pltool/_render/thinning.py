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
    starts = np.arange(0, ticks, width)
    stretches = np.minimum(starts[:, None] + np.arange(width), ticks - 1)
    kept = np.zeros(ticks, bool)
    kept[frames] = True
    for values in series:
        rows = np.where(np.isnan(values), 0, values)[stretches]
        kept[starts + rows.argmin(axis=1)] = kept[starts + rows.argmax(axis=1)] = True
    return np.flatnonzero(kept)
