"""A table and a choice of columns -> the numbers that least squares or logistic regression fits."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pltool._data.features import fit_feature, write_feature
from pltool._data.labels import fit_label, outcome_codes
from pltool._data.schema import Categorical, Numeric
from pltool._data.table import Table, find_column
from pltool._data.values import levels_of, numbers_of
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.errors import FieldError
from pltool._engine.core.parameters import LARGEST_COORDINATE, MAX_DIMENSION
from pltool._engine.objectives.table_fit import MAX_FITTED_ROWS, Design, TableFit, TableLogistic

Feature = Numeric | Categorical
Variable = tuple[str, Array, float, float]
"""Its name, values, centre and scale."""


def design_of(table: Table, fit: TableFit) -> Design:
    """A refusal names the key of `objective` that would mend it."""
    try:
        return _design(table, fit)
    except FieldError as error:
        raise FieldError(f"objective.{error.field}", error.problem) from None


def _design(table: Table, fit: TableFit) -> Design:
    frame, notices = table.frame, list(table.notices)
    if not fit.label:
        raise FieldError("label", f"name the column to predict: one of {listed(frame.columns)}.")
    label = find_column(frame, fit.label, "label")
    labels, outcome = _labels(frame[label], fit)
    kept = np.flatnonzero(~np.isnan(labels))
    if blank := len(frame) - len(kept):
        notices.append(f"{quoted(label)} is blank in {counted(blank, 'row')}, left out of the fit.")
    # Columns are judged on every row, since a sample of IDs no longer looks like IDs.
    features = _features(frame.iloc[kept], label, fit, notices)
    kept = kept[_sample(len(kept), fit.sample, notices)]
    blocks = [_block(each, frame[each.column], kept, fit, notices) for each in features]
    variables = [variable for block in blocks for variable in block]
    if fit.intercept:
        variables.append(("intercept", np.ones(len(kept)), 0.0, 1.0))
    variables = [each for each in variables if each[1].any()]
    if not 0 < len(variables) <= MAX_DIMENSION:
        raise FieldError(
            "features",
            f"they make {len(variables)} variables, and a run takes 1 to {MAX_DIMENSION}. A column "
            "of text makes about one for each of its values. Name the columns to use.",
        )
    names, columns, centres, scales = zip(*variables, strict=True)
    matrix = np.column_stack(columns)
    return Design(
        matrix, labels[kept], names, np.array(centres), np.array(scales), outcome, tuple(notices)
    )


def _labels(column: pd.Series, fit: TableFit) -> tuple[Array, str]:
    """NaN where blank, and what they stand for."""
    name = quoted(column.name)
    if isinstance(fit, TableLogistic):
        label = fit_label(column, fit.positive or None)
        signs = np.array([-1, 1, np.nan])[outcome_codes(label, column)]
        return signs, f"whether {name} is {quoted(label.names[1])}"
    numbers, stray = numbers_of(column)
    if len(stray):
        raise FieldError(
            "label",
            f"least squares predicts numbers, but {name} holds {listed(stray.unique(), 3)}. "
            "Correct them, or choose logistic regression.",
        )
    if np.isfinite(numbers).sum() < 2:
        raise FieldError("label", f"{name} has fewer than two numbers. Choose another column.")
    return numbers, name


def _sample(count: int, wanted: int | None, notices: list[str]) -> Integers:
    if wanted is None and count > MAX_FITTED_ROWS:
        raise FieldError(
            "sample",
            f"the table has {count:,} rows, and the limit is {MAX_FITTED_ROWS:,}. Say how many "
            "to draw from it.",
        )
    if wanted is None or wanted >= count:
        return np.arange(count)
    notices.append(f"The fit uses a random sample of {wanted:,} of the {count:,} rows.")
    return np.sort(np.random.default_rng(0).permutation(count)[:wanted])


def _features(frame: pd.DataFrame, label: str, fit: TableFit, notices: list[str]) -> list[Feature]:
    named = list(dict.fromkeys(find_column(frame, name, "features") for name in fit.features))
    if label in named:
        raise FieldError("features", f"{quoted(label)} is the label. Leave it out of them.")
    features, texts = list[Feature](), []
    for name in named or frame.columns.drop(label):
        feature = fit_feature(frame[name], may_be_id=not named)
        if isinstance(feature, str) and named:
            raise FieldError("features", f"{quoted(name)} cannot be one: {feature}.")
        if isinstance(feature, str):
            notices.append(f"{quoted(name)} is left out: {feature}.")
        elif named or isinstance(feature, Numeric):
            features.append(feature)
        else:
            texts.append(name)
    if not features:
        raise FieldError("features", "no other column holds numbers. Name the columns to use.")
    if texts:
        notices.append(f"Columns of text are used only if named as features: {listed(texts)}.")
    return features


def _names(feature: Feature, column: pd.Series) -> list[str]:
    """A feature holds its values as they are matched, and not as the table spells them."""
    if isinstance(feature, Numeric):
        return feature.names
    written = levels_of(column).spellings | {"": ""}
    return replace(feature, levels=tuple(written[key] for key in feature.levels)).names


def _block(
    feature: Feature, column: pd.Series, rows: Integers, fit: TableFit, notices: list[str]
) -> list[Variable]:
    names = _names(feature, column)
    values = np.zeros((len(rows), len(names)))
    if notice := write_feature(feature, column.iloc[rows], values):
        notices.append(notice.replace("the training mean", "its mean"))
    block: list[Variable] = [
        (name, each, 0.0, 1.0) for name, each in zip(names, values.T, strict=True)
    ]
    if isinstance(feature, Categorical):
        block = [each for each in block if each[1].any()]  # A sample may lack a value.
        # With every value's column beside the intercept, the fit would have no one minimizer.
        return block[1:] if fit.intercept else block
    if fit.standardize:
        # Without an intercept, centring would change the fit.
        centre = feature.mean if fit.intercept else 0.0
        values[:, 0] += (feature.mean - centre) / feature.scale
        return [(feature.column, values[:, 0], centre, feature.scale), *block[1:]]
    if max(abs(feature.mean), feature.scale) > LARGEST_COORDINATE:
        raise FieldError("standardize", f"{quoted(feature.column)} is too large without it.")
    return [(feature.column, values[:, 0] * feature.scale + feature.mean, 0.0, 1.0), *block[1:]]
