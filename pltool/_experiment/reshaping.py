"""Keeping an experiment whole when a formula gains or loses a variable."""

from typing import Any

from pltool._experiment.schema import Table
from pltool._experiment.validation import with_defaults

_SPATIAL_KEYS = ("domain", "start", "axes")


def refitted(data: Table) -> Table:
    """The same data, with its domain and start in the dimension that its formulas now have."""
    if not isinstance(data.get("start"), list):
        return data
    bare = {
        name: value
        for name, value in data.items()
        if name not in (*_SPATIAL_KEYS, "theta_player", "lambda_player", "players")
    }
    start = (with_defaults(bare) or {}).get("start")
    if not start or len(start) == len(data["start"]):
        return data
    return resized({name: value for name, value in data.items() if name != "axes"}, len(start))


def resized(data: Table, dimension: int) -> Table:
    new = {name: _resized(data[name], dimension) for name in ("domain", "start") if name in data}
    fits = max(data.get("axes", [1])) <= max(dimension, 2)
    return {name: value for name, value in data.items() if fits or name != "axes"} | new


def _resized(value: Any, dimension: int) -> Any:
    if isinstance(value, dict):
        return {
            name: item if name == "corners" else _resized(item, dimension)
            for name, item in value.items()
        }
    return (value + value[-1:] * dimension)[:dimension] if isinstance(value, list) else value
