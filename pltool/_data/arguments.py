"""The arguments of a scikit-learn estimator's `fit` -> a data set."""

from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pltool._data.dataset import Dataset
from pltool._data.groups import parse_group
from pltool._data.labels import evident
from pltool._data.preparation import prepare
from pltool._data.table import Table, as_frame, matching_column
from pltool._data.values import key_of
from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.fairness.counts import Mask

_LABEL = "y (favourable)"


def check_pairing(**arguments: Any) -> None:
    """Rows pair by position. Where pandas indexes pair them otherwise, either may be meant."""
    indexed = {k: v.index for k, v in arguments.items() if isinstance(v, pd.Series | pd.DataFrame)}
    for (first, ours), (second, theirs) in combinations(indexed.items(), 2):
        if len(ours) != len(theirs) or ours.equals(theirs):
            continue
        # One that was only numbered afresh, and has other labels, says nothing of the pairing.
        is_fresh = any(each.equals(pd.RangeIndex(len(each))) for each in (ours, theirs))
        if not is_fresh or set(ours) == set(theirs):
            raise FieldError(
                second,
                f"its index is not that of {first}. Give {second}.loc[{first}.index] to pair rows "
                f"by index, or {second}.to_numpy() to pair them by position.",
            )


def outcomes_of(
    y: ArrayLike, pos_label: Any, encoded: list[Any] | None
) -> tuple[NDArray[Any], int, Mask]:
    """The two classes, the favourable one's place among them, and which rows have it.

    `encoded` are the names of the classes, if scikit-learn has replaced them with 0 and 1.
    """
    codes, classes = pd.factorize(np.ravel(y), sort=True)
    if (codes < 0).any():
        raise FieldError("y", f"it is blank in {(codes < 0).sum():,} rows. Leave those rows out.")
    if len(classes) != 2:
        raise FieldError(
            "y", f"it needs two classes, and has {len(classes):,}. Give one such as y >= 10."
        )
    names = encoded if encoded and classes.tolist() == [0, 1] else classes.tolist()
    if pos_label is None:
        keys = [*map(key_of, names)]
        if not (plain := evident(keys)):
            raise FieldError("pos_label", f"say which of {names} is the favourable class.")
        favoured = keys.index(plain[0])
    elif pos_label in names:
        favoured = names.index(pos_label)
    else:
        raise FieldError("pos_label", f"{pos_label!r} is not a class. Choose one of {names}.")
    return np.asarray(classes), favoured, codes == favoured


def dataset_of(
    X: Any,
    favourable: Mask,
    sensitive_features: Any,
    sample_weight: ArrayLike | None,
    groups_as_features: bool,
) -> Dataset:
    frame = as_frame(X)
    added, requests, sources = _groups(frame, sensitive_features)
    weights = None if sample_weight is None else _weights(sample_weight)
    lengths = {"y": favourable, "sensitive_features": next(iter(added.values()), None)}
    for name, values in (lengths | {"sample_weight": weights}).items():
        if values is not None and len(values) != len(frame):
            raise FieldError(
                name, f"it has {len(values):,} rows, and X {len(frame):,}. Give one a row."
            )
    frame = frame.assign(**added, **{_LABEL: favourable.astype(np.int8)})
    if weights is not None:
        frame, weights = frame[weights > 0], weights[weights > 0]
    categorical = frozenset(frame.select_dtypes("category").columns)
    data = prepare(
        Table(frame, categorical=categorical),
        label=_LABEL,
        groups=requests,
        drop=list(added),
        groups_as_features=groups_as_features,
        group_sources=sources,
        holdout=0,
    )
    if weights is None or np.ptp(weights := weights[data.train.positions]) == 0:
        return data
    return replace(data, train=replace(data.train, weights=weights / weights.mean()))


def _groups(frame: pd.DataFrame, given: Any) -> tuple[dict[str, Any], list[str], list[str]]:
    """The columns to add to X, the requests for groups, and their namesakes in X."""
    field = "sensitive_features"
    if given is None or np.isscalar(given) != isinstance(given, str):
        raise FieldError(field, "give each row's group, or the name of the column of X with it.")
    names = [given] if isinstance(given, str) else given
    if _are_names(frame, names, field):
        return {}, list(names), []
    groups = as_frame(pd.DataFrame(given))
    added = {f"{field}[{name}]": column.array for name, column in groups.items()}
    is_named = isinstance(given, pd.DataFrame | dict) or getattr(given, "name", None) is not None
    namesakes = [matching_column(frame, name) for name in groups.columns] if is_named else []
    return added, list(added), [name for name in namesakes if name]


def _are_names(frame: pd.DataFrame, names: Any, field: str) -> bool:
    """A short list of text names columns, where one as long as X gives each row's group."""
    if not isinstance(names, list | tuple | pd.Index) or not 0 < len(names) < len(frame):
        return False
    if len(names) > frame.shape[1] or not all(isinstance(name, str) for name in names):
        return False
    try:
        for name in names:
            parse_group(frame, name)
    except FieldError as error:
        raise FieldError(field, error.problem) from None
    return True


def _weights(sample_weight: ArrayLike) -> Array:
    try:
        weights = np.asarray(sample_weight, dtype=float)
    except (TypeError, ValueError):
        weights = np.array(np.nan)
    if weights.ndim != 1 or not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise FieldError("sample_weight", "give each row a number of at least 0, and not all 0.")
    return weights
