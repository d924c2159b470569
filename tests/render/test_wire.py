import json
import struct

import numpy as np

from pltool._render.wire import encode
from pltool._scene import Caption, Moving, Point, Scene, Trail, View


def decode(data):
    (length,) = struct.unpack("<I", data[:4])

    def revive(node):
        if node.get("type") != "array":
            return node
        size = int(np.prod(node["shape"]))
        return np.frombuffer(data, "<f4", size, 4 + length + node["offset"]).reshape(node["shape"])

    return json.loads(data[4 : 4 + length], object_hook=revive)


def scene_of(series):
    ticks = np.arange(1, len(series) + 1)
    view = View(
        "<b>title</b>", [Trail(series, "theta"), Point(Moving(np.c_[ticks, series]), "ink")]
    )
    return Scene({"only": [view]}, ["only"], [1], Moving(ticks), Caption(["…"]))


def test_a_short_run_arrives_whole():
    scene = decode(encode(scene_of(np.array([1.5, np.inf, 1e300]))))
    (view,) = scene["panels"]["only"]
    assert view["title"] == "<b>title</b>"
    assert np.array_equal(view["marks"][0]["y"], np.float32([1.5, np.nan, 1e30]), equal_nan=True)


def test_a_long_run_is_thinned_with_its_extremes_and_every_mark_on_one_tick():
    series = np.random.default_rng(0).normal(size=100_000)
    series[[31_337, 77_777]] = 50, -50
    data = encode(scene_of(series))
    scene = decode(data)
    trail, point = scene["panels"]["only"][0]["marks"]
    stops = trail["stops"].astype(int)
    assert len(data) < 30_000
    assert (trail["y"].max(), trail["y"].min()) == (50, -50)
    assert (scene["clock"][0], scene["clock"][-1]) == (1, 100_000)
    assert np.array_equal(np.c_[trail["x"], trail["y"]][stops], point["at"])


def test_the_run_id_changes_with_the_picture_and_only_then():
    first, again, other = (decode(encode(scene_of(np.array([1.0, y]))))["run"] for y in (2, 2, 3))
    assert first == again != other
