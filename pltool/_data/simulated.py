"""Applicants with two scores. Group B's first score is lower by 2·bias standard deviations.

The group is not a feature, so a model is a curve in the plane of the two scores.
"""

import numpy as np

from pltool._data.dataset import Dataset, Rows, split
from pltool._data.schema import Encoder, Grouping, Label, Numeric, Schema
from pltool._engine.core.arrays import Array
from pltool._engine.fairness.counts import Mask

CREDIT = "Simulated applicants."
GROUPING = Grouping("group", names=("A", "B"), keys=("a", "b"))
LABEL = Label(column="hired", names=("no", "yes"), favourable=("yes",), unfavourable=("no",))

_ROWS = 2_000


def simulate(bias: float, seed: int) -> tuple[dict[str, Array], Mask, Mask]:
    """The scores by name, who is in group B, and who was hired."""
    generator = np.random.default_rng(seed)
    in_b = generator.random(_ROWS) < 0.4
    test_score, interview, luck = generator.standard_normal((3, _ROWS))
    test_score += 2 * bias * (0.4 - in_b)  # Everyone's mean stays at zero.
    hired = test_score + interview + 0.6 * luck > 0
    return {"test_score": test_score, "interview": interview}, in_b, hired


def simulated_dataset(bias: float, holdout: float, seed: int) -> Dataset:
    """What `prepare` would make of their table."""
    scores, in_b, hired = simulate(bias, seed)
    groups = in_b.astype(np.intp)[:, None]
    held = split(np.column_stack([groups, hired]), holdout, seed)
    features = tuple(
        Numeric(
            column=name,
            mean=float(own[~held].mean()),
            scale=float(own[~held].std()),
            flags_missing=False,
        )
        for name, own in scores.items()
    )
    matrix = np.column_stack([(scores[each.column] - each.mean) / each.scale for each in features])
    train, held_out = (
        Rows(matrix[rows].astype(np.float32, order="F"), hired[rows], groups[rows], rows)
        for rows in map(np.flatnonzero, (~held, held))
    )
    encoder = Encoder(columns=(*scores, GROUPING.column), features=features)
    schema = Schema(columns=(*encoder.columns, LABEL.column), label=LABEL, encoder=encoder)
    return Dataset(train, held_out if held.any() else None, (GROUPING,), schema, ())
