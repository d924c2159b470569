"""A saved model's decisions on a table."""

from typing import Any

import numpy as np
import pandas as pd

from pltool._data.encoder import encode
from pltool._data.groups import group_codes
from pltool._data.header import unique_names
from pltool._data.samples import Sample
from pltool._data.schema import Grouping
from pltool._data.table import Table, find_column
from pltool._data.values import safe_text
from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import Mask
from pltool._engine.fairness.models import Mixture, probabilities
from pltool._engine.fairness.sampling import Sampler
from pltool._labs.fairness.model_file import SavedModel
from pltool._labs.fairness.outcome import FairnessOutcome


def decide(model: SavedModel, data: Any, single: bool = False) -> tuple[Array, Mask, list[str]]:
    """Each row's chance of a favourable decision and the decision drawn, and any notices."""
    features, notices = encode(model.table.encoder, data)
    members = (model.single,) if single else model.mixture
    mixture = Mixture([m.model for m in members], np.array([m.share for m in members]))
    (chances,) = probabilities([mixture], features)
    return chances, Sampler(chances, features, model.seed).decisions(model.draws), notices


def predictions(
    model: SavedModel, table: Table, single: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    chances, decided, notices = decide(model, table.frame, single)
    names = np.array([*map(safe_text, model.table.label.names)], dtype=object)
    columns = {"probability": chances, "prediction": names[decided.astype(int)]}
    return pd.DataFrame(columns | {"row": table.row_numbers}), [*table.notices, *notices]


def predictions_csv(outcome: FairnessOutcome, sample: Sample) -> str:
    """Every row of the table and then of its test table, with enough to count the rates again."""
    model, groupings, (training, held_out) = outcome.model, outcome.study.groupings, outcome.rows
    tables = [sample.table, *filter(None, [sample.test])]
    frame = pd.concat([_decided(model, each, groupings) for each in tables], ignore_index=True)
    parts = np.full(len(frame), "left out", dtype=object)
    parts[training] = "training"
    parts[held_out + (len(sample.table.frame) if sample.test else 0)] = "held out"
    frame.insert(1, "part", parts)
    frame.insert(5, "trained_on", parts == "training")
    return frame.to_csv(index=False, lineterminator="\n")


def _decided(model: SavedModel, table: Table, groupings: tuple[Grouping, ...]) -> pd.DataFrame:
    frame = predictions(model, table)[0][["row", "probability", "prediction"]]
    frame["single_prediction"] = predictions(model, table, single=True)[0]["prediction"]
    own = [*frame.columns, "part", "trained_on"]
    titles = unique_names([*own, *(safe_text(each.column) for each in groupings)], [])[len(own) :]
    for title, grouping in zip(titles, groupings, strict=True):
        codes = group_codes(
            grouping, table.frame[find_column(table.frame, grouping.column, "group")]
        )
        # The last two places are those of the codes BLANK and UNSEEN.
        names = [*map(safe_text, grouping.names), "", "(not in training)"]
        frame[title] = np.array(names, dtype=object)[codes]
    return frame
