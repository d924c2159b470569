"""Fair training on Adult's official split, beside fairlearn and scikit-learn; and a million rows.

Times are CPU seconds on one thread. The others get a ready-made matrix, while pltool starts from
the table and encodes it itself, and is then timed on that matrix too.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from fairlearn.reductions import DemographicParity, ExponentiatedGradient, TruePositiveRateParity
from sklearn.linear_model import LogisticRegression

from benchmarks import cpu_seconds, report
from pltool import FairClassifier
from pltool._data.preparation import prepare
from pltool._labs.fairness.sources import Adult

TURNS = 3
# For each rule: the most test error in percent, and the same rule in fairlearn's terms.
TARGETS = {
    "ratio=0.8": (16.0, lambda: DemographicParity(ratio_bound=0.8, ratio_bound_slack=0)),
    "parity=0.02": (16.4, lambda: DemographicParity(difference_bound=0.02)),
    "opportunity=0.95": (
        15.1,
        lambda: TruePositiveRateParity(ratio_bound=0.95, ratio_bound_slack=0),
    ),
}

_MEASURED_COMMAND = """
import atexit, resource, sys, time
from pltool._cli import main
atexit.register(lambda: print(time.process_time(), resource.getrusage(resource.RUSAGE_SELF)[2]))
main(sys.argv[1:])
"""


def violation(rule, chances, favourable, groups):
    kind, level = rule.split("=")
    rows = favourable if kind == "opportunity" else slice(None)
    rates, everyone = pd.Series(chances[rows]).groupby(groups[rows]).mean(), chances[rows].mean()
    if kind == "parity":
        return max((rates - everyone).abs().max() - float(level), 0)
    return max(float(level) * everyone - rates.min(), 0)


def on_adult():
    sample = Adult().sample(0)
    choices = {"label": "income", "positive": ">50K", "groups": ["sex"], "groups_as_features": True}
    data = prepare(sample.table, test=sample.test, **choices)
    table, test_table = (each.frame.drop(columns="income") for each in (sample.table, sample.test))
    matrix, y, sex = data.train.features.astype(float), data.train.favourable, table["sex"].values
    test_matrix, test_y = data.held_out.features.astype(float), data.held_out.favourable

    plain = LogisticRegression(max_iter=1000)
    plain_seconds = cpu_seconds(partial(plain.fit, matrix, y))
    report("scikit-learn's LogisticRegression, with no rule", plain_seconds, "s")
    report("the same in float32", cpu_seconds(partial(plain.fit, data.train.features, y)), "s")
    for rule, (most_error, moment) in TARGETS.items():
        ours = FairClassifier(rule, groups_as_features=True)
        theirs = ExponentiatedGradient(plain, moment())
        fits = (ours, matrix, 3), (theirs, matrix, 1), (ours, table, 3)
        turns = [
            [cpu_seconds(partial(each.fit, x, y, sensitive_features=sex), n) for each, x, n in fits]
            for _ in range(TURNS)
        ]
        from_matrix, their_seconds, seconds = np.min(turns, axis=0)
        error = np.mean(ours.predict(test_table) != test_y)
        their_error = np.abs(theirs._pmf_predict(test_matrix)[:, 1] - test_y).mean()
        missed = violation(rule, ours.predict(table), y, sex)
        report(f"{rule}: test error ({error:.2%})", 100 * error, "%", at_most=most_error)
        report(f"  fairlearn's ({their_error:.2%})", 100 * their_error, "%")
        report("  training violation", missed, at_most=1e-6)
        report("  fitting", seconds, "s")
        lead = 25 if rule == "ratio=0.8" else 20
        report("  fairlearn's time over ours", their_seconds / seconds, "×", at_least=lead)
        report("  the same from the matrix", their_seconds / from_matrix, "×", at_least=lead)
        report("  our time over LogisticRegression's", seconds / plain_seconds, "×", at_most=1)


def million_rows(rows=1_000_000):
    random = np.random.default_rng(0)
    group = random.choice(6, rows, p=[0.7, 0.2, 0.06, 0.025, 0.01, 0.005])
    numbers = random.normal(size=(rows, 12)) - 0.1 * group[:, None]
    codes = random.integers(10, size=(6, rows))
    score = numbers @ random.uniform(size=12) + (codes[0] - 4.5) / 3 + random.logistic(size=rows)
    table = pd.DataFrame(numbers.round(4)).add_prefix("number_")
    for index, column in enumerate([*codes, group]):
        table[f"text_{index}"] = pd.Categorical.from_codes(column, [f"v{i}" for i in range(10)])
    table["y"] = (score > 0).astype(int)
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        options = ["--label", "y", "--group", "text_6", "--rule", "ratio=0.8", "--out", folder]
        command = [sys.executable, "-c", _MEASURED_COMMAND, "fair", path, *options]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        seconds, peak = map(float, subprocess.check_output(command, env=one_thread).split()[-2:])
    peak *= 1 if sys.platform == "darwin" else 1024
    report("pltool fair on 1,000,000 × 20, start to finish", seconds, "s", at_most=30)
    report("  peak memory", peak / 1e9, "GB", at_most=2)


def main():
    with warnings.catch_warnings(action="ignore"):
        on_adult()
    million_rows()
