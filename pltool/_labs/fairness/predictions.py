"""predictions.csv: each row's decision, with what it takes to count the page's rates again."""

import numpy as np
import pandas as pd

from pltool._data import Grouping, Sample, Table, safe_text
from pltool._data.header import unique_names
from pltool._data.table import find_column
from pltool._engine.core.arrays import Integers
from pltool._labs.fairness.model_file import SavedModel


def predictions_csv(
    model: SavedModel,
    sample: Sample,
    groupings: tuple[Grouping, ...],
    training: Integers,
    held_out: Integers,
) -> str:
    """Every row of the table, and then of its test table, which `held_out` then counts in."""
    tables = [sample.table, *filter(None, [sample.test])]
    frame = pd.concat([_decided(model, each, groupings) for each in tables], ignore_index=True)
    parts = np.full(len(frame), "left out", dtype=object)
    parts[training] = "training"
    parts[held_out + (len(sample.table.frame) if sample.test else 0)] = "held out"
    frame.insert(1, "part", parts)
    frame.insert(5, "trained_on", parts == "training")
    return frame.to_csv(index=False, lineterminator="\n")


def _decided(model: SavedModel, table: Table, groupings: tuple[Grouping, ...]) -> pd.DataFrame:
    frame = model.predictions(table)[0][["row", "probability", "prediction"]]
    frame["single_prediction"] = model.predictions(table, single=True)[0]["prediction"]
    own = [*frame.columns, "part", "trained_on"]
    titles = unique_names([*own, *(safe_text(each.column) for each in groupings)], [])[len(own) :]
    for title, grouping in zip(titles, groupings, strict=True):
        codes = grouping.codes(table.frame[find_column(table.frame, grouping.column, "group")])
        # The last two places are those of the codes BLANK and UNSEEN.
        names = [*map(safe_text, grouping.names), "", "(not in training)"]
        frame[title] = np.array(names, dtype=object)[codes]
    return frame
