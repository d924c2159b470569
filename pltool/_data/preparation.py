"""A table and the user's choices -> training and held-out rows, as numbers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pltool._data.dataset import Dataset, Rows, split
from pltool._data.encoder import encode, fit_encoder
from pltool._data.groups import (
    BLANK,
    UNSEEN,
    blank_rows,
    fit_grouping,
    group_codes,
    parse_group,
)
from pltool._data.labels import Positive, check_test_labels, fit_label, outcome_codes
from pltool._data.restatements import restates
from pltool._data.schema import Grouping, Label, Schema
from pltool._data.table import Table, find_column
from pltool._data.values import as_written
from pltool._data.wording import counted, listed, quoted
from pltool._engine.core.arrays import Integers
from pltool._engine.core.errors import FieldError
from pltool._engine.fairness.counts import Mask


def prepare(
    table: Table,
    *,
    label: str,
    groups: Sequence[str],
    positive: Positive = None,
    drop: Sequence[str] = (),
    groups_as_features: bool = False,
    group_sources: Sequence[str] = (),
    test: Table | None = None,
    holdout: float = 0.25,
    seed: int = 0,
) -> Dataset:
    """Holds out `test`, or else a share of the rows.

    `group_sources` are other columns that the groups were made from, and are withheld with them.
    """
    frame = table.frame
    warnings = [*table.notices, *(test.notices if test else ())]
    outcome = fit_label(frame[find_column(frame, label, "label")], positive)
    if len(outcome.unfavourable) > 1:
        others = listed(as_written(outcome.unfavourable, frame[outcome.column]))
        warnings.append(f"In {quoted(outcome.column)}, {others} are all unfavourable.")
    requests = _requests(frame, groups, warnings)
    if not requests or outcome.column in requests:
        raise FieldError("group", "choose at least one group column, and not the label.")
    unused = {outcome.column, *(find_column(frame, name, "drop") for name in drop)}
    inputs = frame[[name for name in frame.columns if name not in unused]]

    outcomes = outcome_codes(outcome, frame[outcome.column])
    blanks = {name: blank_rows(frame[name], cuts) for name, cuts in requests.items()}
    kept = _complete_rows({outcome.column: outcomes < 0, **blanks}, "table", warnings)
    groupings = tuple(
        fit_grouping(frame[name].iloc[kept], cuts, name in table.categorical)
        for name, cuts in requests.items()
    )
    codes = np.column_stack(
        [group_codes(grouping, frame[grouping.column]) for grouping in groupings]
    )
    held = split(np.column_stack([codes, outcomes])[kept], 0 if test else holdout, seed)
    training = kept[~held]
    if np.ptp(outcomes[training]) == 0:
        raise FieldError("label", "the rows that have a group share one outcome. Fill in the rest.")

    training_inputs = inputs if len(training) == len(inputs) else inputs.iloc[training]
    withheld = set() if groups_as_features else {*requests, *group_sources}
    if withheld:
        withheld |= _restatements(training_inputs, withheld, groupings, codes[training], warnings)
    encoder, found = fit_encoder(
        training_inputs, outcomes[training] == 1, withheld, table.categorical
    )
    matrix, notices = encode(encoder, training_inputs)
    del training_inputs
    train = Rows(matrix, outcomes[training] == 1, codes[training], training)
    warnings += [*found, *notices, *_one_sided_groups(train, groupings)]

    kept = kept[held]
    if test:
        inputs = test.frame
        outcomes, codes, kept = _test_rows(inputs, frame, outcome, groupings, warnings)
    held_out = None
    if len(kept):
        matrix, notices = encode(encoder, inputs.iloc[kept])
        held_out = Rows(matrix, outcomes[kept] == 1, codes[kept], kept)
        warnings += [f"Held-out rows: {notice}" for notice in notices]
    schema = Schema(columns=tuple(frame.columns), label=outcome, encoder=encoder)
    return Dataset(train, held_out, groupings, schema, tuple(warnings))


def _requests(
    frame: pd.DataFrame, groups: Sequence[str], warnings: list[str]
) -> dict[str, tuple[float, ...]]:
    """Each group column with its cuts."""
    requests: dict[str, tuple[float, ...]] = {}
    for request in groups:
        name, cuts = parse_group(frame, request)
        if requests.get(name, cuts) != cuts:
            warnings.append(f"{quoted(name)} is grouped twice, and only {quoted(request)} counts.")
        requests[name] = cuts
    return requests


def _restatements(
    inputs: pd.DataFrame,
    known: set[str],
    groupings: Sequence[Grouping],
    codes: Integers,
    warnings: list[str],
) -> set[str]:
    """The columns that follow from one group column, or from all of them together."""
    sources = {quoted(each.column): own for each, own in zip(groupings, codes.T, strict=True)}
    if len(groupings) > 1:
        crossed = pd.DataFrame(codes).groupby(list(range(len(groupings)))).ngroup()
        sources[" and ".join(sources)] = crossed.to_numpy()
    found: dict[str, str] = {}
    for name, column in inputs.items():
        for source, groups in sources.items():
            if name not in known and name not in found and restates(column, groups):
                found[str(name)] = source
    warnings += [
        f"{quoted(name)} is left out: it only restates the groups of {source}."
        for name, source in found.items()
    ]
    return set(found)


def _complete_rows(blanks: dict[str, Mask], where: str, warnings: list[str]) -> Integers:
    """The one rule for blanks: a row with no label or no group is left out, and counted."""
    for name, blank in blanks.items():
        if blank.all():
            raise FieldError(name, f"it is blank in every row of the {where}. Fill it in.")
        if blank.any():
            warnings.append(
                f"{quoted(name)} is blank in {counted(blank.sum(), 'row')} of the {where}. "
                "Such rows are left out of training and of every figure."
            )
    kept = np.flatnonzero(~np.any(list(blanks.values()), axis=0))
    if not len(kept):
        raise FieldError("group", f"no row of the {where} has a label and every group. Use fewer.")
    return kept


def _test_rows(
    frame: pd.DataFrame,
    training: pd.DataFrame,
    label: Label,
    groupings: Sequence[Grouping],
    warnings: list[str],
) -> tuple[Integers, Integers, Integers]:
    labels = frame[find_column(frame, label.column, "test")]
    check_test_labels(label, labels, training[label.column])
    outcomes = outcome_codes(label, labels)
    codes = {
        g.column: group_codes(g, frame[find_column(frame, g.column, "test")]) for g in groupings
    }
    blanks = {label.column: outcomes < 0} | {name: code == BLANK for name, code in codes.items()}
    kept = _complete_rows(blanks, "test table", warnings)
    for name, code in codes.items():
        if unseen := int((code[kept] == UNSEEN).sum()):
            warnings.append(
                f"{quoted(name)} has a group not seen in training in {counted(unseen, 'row')} of "
                "the test table. Such rows count only towards everyone's rates."
            )
    return outcomes, np.column_stack(list(codes.values())), kept


def _one_sided_groups(rows: Rows, groupings: Sequence[Grouping]) -> list[str]:
    sides = [(True, "favourable", "true"), (False, "unfavourable", "false")]
    warnings = []
    for grouping, codes in zip(groupings, rows.groups.T, strict=True):
        for side, outcome, rate in sides:
            counts = np.bincount(codes[rows.favourable == side], minlength=len(grouping.names))
            if names := [grouping.names[index] for index in np.flatnonzero(counts == 0)]:
                warnings.append(
                    f"In {quoted(grouping.column)}, no training row of {listed(names)} is "
                    f"{outcome}, so a rule on {rate}-positive rates is undefined there."
                )
    return warnings
