"""Bringing an experiment that an earlier release saved up to today's format, with its meaning.

A lab's version rises only when its saved experiments would otherwise change their meaning.
"""

import reprlib
from collections.abc import Callable, Mapping
from typing import Any

from pltool._engine.core.errors import FieldError
from pltool._experiment.schema import Table
from pltool._labs import LABS
from pltool._labs.common.lab import FORMAT_VERSION


def _fairness_1(saved: Table) -> Table:
    """In version 1 the default rule was `ratio`, and a table's group columns were features."""
    rule, data = saved.get("rule"), saved.get("data")
    if rule is None or (isinstance(rule, Mapping) and rule.get("kind") is None):
        saved = saved | {"rule": {**(rule or {}), "kind": "ratio"}}
    if isinstance(data, Mapping) and data.get("kind") in ("adult", "german", "upload"):
        saved = saved | {"data": {"groups_as_features": True, **data}}
    return saved


def _descent_1(saved: Table) -> Table:
    """In version 1 the default method was gradient descent, whatever the function."""
    return saved | {"method": saved.get("method") or {"kind": "gradient"}}


_MIGRATIONS: dict[tuple[str, int], Callable[[Table], Table]] = {
    ("fairness", 1): _fairness_1,
    ("descent", 1): _descent_1,
}
"""By lab and version, to the next version. Each is given data that is not yet validated."""


def migrated(saved: Mapping[str, Any], lab: str) -> Table:
    """Data with no version is taken to be of today's version."""
    version = saved.get("version", FORMAT_VERSION)
    if str(version) not in map(str, range(1, FORMAT_VERSION + 1)):
        raise FieldError(
            "version",
            f"this pltool reads versions up to {FORMAT_VERSION}, not {reprlib.repr(version)}. "
            "Correct it, or upgrade pltool.",
        )
    data = dict(saved)
    for each in range(int(version), LABS[lab].version):
        if migration := _MIGRATIONS.get((lab, each)):
            data = migration(data)
    return data | {"version": LABS[lab].version}
