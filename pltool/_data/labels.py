"""Which outcomes are favourable, and what the file calls them."""

import operator
import re
from collections.abc import Collection, Sequence
from typing import cast

import numpy as np
import pandas as pd

from pltool._data.schema import Comparison, Label
from pltool._data.values import (
    FEW,
    NO_NUMBER,
    NOT_AVAILABLE,
    as_written,
    key_of,
    levels_of,
    number_of,
    number_text,
    numbers_of,
)
from pltool._data.wording import listed, quoted
from pltool._engine.core.arrays import Integers
from pltool._engine.core.errors import FieldError

Positive = str | float | Sequence[str | float] | None

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
_PLAIN_PAIRS = [("0", "1"), ("-1", "1"), ("no", "yes"), ("n", "y"), ("false", "true")]


def outcome_codes(label: Label, column: pd.Series) -> Integers:
    """For each row, 1 if favourable, 0 if not and -1 if blank."""
    if label.threshold:
        numbers, stray = numbers_of(column)
        if len(stray):
            raise FieldError(
                "label",
                f"a threshold needs numbers, but {quoted(label.column)} holds "
                f"{listed(stray.unique())}. Correct them, or name the favourable values.",
            )
        comparison, bound = label.threshold
        return np.where(np.isnan(numbers), -1, _COMPARE[comparison](numbers, bound))
    known = dict.fromkeys(("", *NO_NUMBER), -1)
    known |= dict.fromkeys(label.unfavourable, 0) | dict.fromkeys(label.favourable, 1)
    levels = levels_of(column)
    return levels.per_row(known[key] for key in levels.keys)


def check_test_labels(label: Label, column: pd.Series, training: pd.Series) -> None:
    if label.threshold:
        return
    keys = label.favourable + label.unfavourable
    known = {"", *NO_NUMBER, *keys}
    if new := [name for key, name in levels_of(column).spellings.items() if key not in known]:
        raise FieldError(
            "label",
            f"{quoted(label.column)} holds {listed(new)}, which the training table does not. "
            f"Use its labels: {listed(as_written(keys, training))}.",
        )


def fit_label(column: pd.Series, positive: Positive = None) -> Label:
    """`positive` is a value, several, or a threshold such as `>=10`. 0/1 and no/yes need none."""
    name = str(column.name)
    wanted = [] if positive is None else [str(v) for v in np.atleast_1d(np.array(positive, object))]
    rule = re.fullmatch(r"(>=|<=|>|<) ?(.+)", _ascii_signs(wanted[0])) if len(wanted) == 1 else None
    bound = number_of(rule[2]) if rule else None
    if rule and bound is not None and not _holds(column, wanted[0]):
        return _threshold_label(column, cast(Comparison, rule[1]), bound)

    values = label_values(column, keep=wanted)
    if len(values) < 2:
        held = f"only {listed(values.values())}" if values else "no values"
        raise FieldError(
            "label", f"{quoted(name)} holds {held}. Choose a column with two outcomes."
        )
    if len(wanted) == 1 and key_of(wanted[0]) not in values:
        wanted = wanted[0].split(",")
    wanted = wanted or evident(values)
    absent = [value for value in wanted if key_of(value) not in values]
    if absent or not wanted:
        problem = f"has no value {listed(absent)}" if absent else f"has {len(values):,} values"
        raise FieldError("positive", f"{quoted(name)} {problem}. {_question(values)}")
    favourable = tuple(dict.fromkeys(map(key_of, wanted)))
    others = tuple(key for key in values if key not in favourable)
    if not others:
        raise FieldError("positive", f"every value of {quoted(name)} is favourable. Name fewer.")
    if len(others) > 5 * FEW:
        raise FieldError("positive", f"{quoted(name)} has many values. {_question(values)}")
    yes = " or ".join(values[key] for key in favourable)
    no = values[others[0]] if len(others) == 1 else f"not {yes}"
    return Label(column=name, names=(no, yes), favourable=favourable, unfavourable=others)


def evident(keys: Collection[str]) -> list[str]:
    """The favourable one of two values such as no and yes, or nothing if it must be asked for."""
    return [yes for no, yes in _PLAIN_PAIRS if set(keys) == {no, yes}]


def label_values(column: pd.Series, keep: Sequence[str] = ()) -> dict[str, str]:
    """The outcomes that a column holds, commonest first: each key with its usual spelling."""
    levels = levels_of(column)
    numeric = all(key in ("", *NO_NUMBER) or number_of(key) is not None for key in levels.keys)
    missing = {""} | set(NO_NUMBER if numeric else NOT_AVAILABLE) - set(map(key_of, keep))
    return {key: name for key, name in levels.spellings.items() if key not in missing}


def _ascii_signs(text: str) -> str:
    return key_of(text.replace("≥", ">=").replace("≤", "<="))


def _holds(column: pd.Series, value: str) -> bool:
    """Whether something like `>50` is one of the column's own values."""
    return not pd.api.types.is_numeric_dtype(column) and key_of(value) in levels_of(column).keys


def _threshold_label(column: pd.Series, comparison: Comparison, bound: float) -> Label:
    no, yes = (f"{sign}{number_text(bound)}" for sign in (_OPPOSITE[comparison], comparison))
    label = Label(column=str(column.name), names=(no, yes), threshold=(comparison, bound))
    outcomes = outcome_codes(label, column)
    if not (outcomes == 0).any() or not (outcomes == 1).any():
        raise FieldError(
            "positive",
            f"{'every' if (outcomes == 1).any() else 'no'} value of {quoted(column.name)} is "
            f"{yes}. Choose a threshold with rows on both sides.",
        )
    return label


def _question(values: dict[str, str]) -> str:
    question = f"Say which of {listed(values.values())} are favourable"
    if len(values) == 2 or any(number_of(key) is None for key in values):
        return f"{question}."
    middle = sorted(values, key=float)[len(values) // 2]
    return f"{question}, or give a threshold such as >={middle}."
