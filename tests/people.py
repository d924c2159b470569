"""Fixtures for the tests of fair training."""

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def people():
    """Makes a table in which `team` shifts the chance of `hired`, and `town` has rare values."""

    def make(rows=1200, shares=(0.55, 0.3, 0.15), seed=0):
        random = np.random.default_rng(seed)
        team = random.choice(len(shares), rows, p=shares)
        sex = random.integers(2, size=rows)
        skill, luck, noise = random.normal(size=(3, rows))
        skill += np.array([0.4, -0.6, -1, 0.8, -1.2, -0.8])[team] - 0.5 * sex
        return pd.DataFrame(
            {
                "skill": skill.round(3),
                "luck": luck.round(3),
                "town": random.choice(list("pqrs"), rows, p=[0.6, 0.32, 0.05, 0.03]),
                "team": np.array(list("ABCDEF"))[team],
                "sex": np.array(["m", "f"])[sex],
                "hired": np.where(1.5 * skill + luck + 0.8 * noise > 0, "yes", "no"),
            }
        )

    return make


@pytest.fixture(scope="session")
def violation():
    """By how much some chances miss a rule, straight from its definition."""

    def of(rule, chances, favourable, groups):
        kind, _, level = rule.partition("=")
        level, favourable = float(level or 0.8), np.asarray(favourable)
        everyone = np.ones_like(favourable)
        subsets = {"opportunity": [favourable], "odds": [favourable, ~favourable]}
        misses = []
        for rows in subsets.get(kind, [everyone]):
            for _, column in pd.DataFrame(groups).items():
                rates = pd.Series(chances[rows]).groupby(column.to_numpy()[rows]).mean()
                overall = rates.max() if kind == "four-fifths" else chances[rows].mean()
                gap = (rates - overall).abs().max() - level
                misses.append(gap if kind in ("parity", "odds") else level * overall - rates.min())
        return max(misses)

    return of
