"""A table -> the matrix that a model sees. Everything is learned from the training rows."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pltool._data.dataset import Matrix
from pltool._data.features import fit_feature, write_feature
from pltool._data.schema import Categorical, Encoder, Numeric
from pltool._data.table import as_frame, matching_column
from pltool._data.values import as_categories, levels_of, numbers_of
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.arrays import Integers
from pltool._engine.core.errors import PltoolError

MAX_FEATURES = 5_000
MAX_MATRIX_CELLS = 500_000_000
LEAK_AUC = 0.95


def encode(encoder: Encoder, data: Any) -> tuple[Matrix, list[str]]:
    """One row for each row of a DataFrame or array, with no intercept; and notices."""
    frame = as_frame(data)
    if not isinstance(data, pd.DataFrame):
        if frame.shape[1] != len(encoder.columns):
            raise PltoolError(
                f"The array has {counted(frame.shape[1], 'column')}, but the model was trained "
                f"on {len(encoder.columns)}. Give the same columns in the same order."
            )
        frame.columns = pd.Index(encoder.columns)
    sources = {f.column: matching_column(frame, f.column) for f in encoder.features}
    if missing := [name for name, source in sources.items() if source is None]:
        raise PltoolError(f"The model needs {listed(missing)}, which the table lacks. Add it.")
    width = len(encoder.names)
    if width > MAX_FEATURES or width * len(frame) > MAX_MATRIX_CELLS:
        raise PltoolError(
            f"{len(frame):,} rows of {width:,} features are past the limit of {MAX_FEATURES:,} "
            f"features or {MAX_MATRIX_CELLS:,} cells. Use fewer rows, or drop some columns."
        )
    matrix = np.zeros((len(frame), width), dtype=np.float32, order="F")
    notices, start = [], 0
    for feature in encoder.features if len(frame) else ():
        stop = start + len(feature.names)
        notices.append(
            write_feature(feature, frame[sources[feature.column]], matrix[:, start:stop])
        )
        start = stop
    return matrix, list(filter(None, notices))


def fit_encoder(
    frame: pd.DataFrame,
    favourable: NDArray[np.bool_],
    withheld: Collection[str] = (),
    categorical: Collection[str] = (),
) -> tuple[Encoder, list[str]]:
    """An encoder for the training rows, and warnings about columns left out or leaking."""
    features, warnings = [], []
    every = slice(None, None, len(frame) // 10_000 | 1)  # Enough rows to see a leak.
    for name, column in frame.items():
        if name in withheld:
            continue
        if not pd.api.types.is_numeric_dtype(column):
            column = as_categories(column)
        feature = fit_feature(column, name in categorical)
        if isinstance(feature, str):
            warnings.append(f"{quoted(name)} is left out: {feature}.")
            continue
        features.append(feature)
        auc = _auc(_buckets(feature, column.iloc[every]), favourable[every])
        if auc >= LEAK_AUC:
            warnings.append(
                f"{quoted(name)} all but gives the label away (AUC {auc:.2f} on its own). "
                "Drop it if it is not known when the decision is made."
            )
    if not features:
        raise PltoolError(" ".join(["No column is left to learn from. Add one.", *warnings[:5]]))
    return Encoder(columns=tuple(frame.columns), features=tuple(features)), warnings


def _buckets(feature: Numeric | Categorical, column: pd.Series) -> Integers:
    """Rows put together by value, in buckets too large to learn the labels by heart."""
    if isinstance(feature, Categorical):
        levels = levels_of(column)
        return levels.per_row(i + 1 if count >= 5 else 0 for i, count in enumerate(levels.counts))
    numbers = numbers_of(column)[0]
    step = max(len(numbers) // 40, 10)
    edges = np.sort(numbers)[step // 2 :: step]
    # Each edge is a bucket, so that a repeated value has one to itself. Missing values sort last.
    return np.unique([edges, np.nextafter(edges, np.inf)]).searchsorted(numbers, "right")


def _auc(buckets: Integers, favourable: NDArray[np.bool_]) -> float:
    """The chance that a favourable row's bucket has a higher rate than an unfavourable row's."""
    counts = np.bincount(2 * buckets + favourable, minlength=2 * int(buckets.max()) + 2)
    no, yes = counts[::2], counts[1::2]
    order = np.argsort(yes / np.maximum(yes + no, 1))
    yes, no = yes[order], no[order]
    if min(yes.sum(), no.sum()) < 10:
        return 0.5
    return float(yes @ (np.cumsum(no) - no / 2) / (yes.sum() * no.sum()))
