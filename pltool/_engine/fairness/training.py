"""Training under a rule: fit without it, play the game from there, and shrink what was played."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array, Integers
from pltool._engine.core.errors import FieldError
from pltool._engine.core.progress import Progress, stage
from pltool._engine.domains import WholeSpace
from pltool._engine.fairness.counts import GroupCounts
from pltool._engine.fairness.design import Design
from pltool._engine.fairness.losses import Coordinates, Losses, true_values
from pltool._engine.fairness.models import Mixture, Model, ModelKind, decisions
from pltool._engine.fairness.rules import Constraints, Rule
from pltool._engine.game import GameSetup, GradientStep, SwapRegret
from pltool._engine.game.loop import GameHistory, most_rounds, play
from pltool._engine.problems import Problem
from pltool._engine.solution.shrinking import Blend, best_index, shrink

MOST_ROUNDS = 2_000

# Under a half, so that θ overshoots at once and shrinking has models on both sides of the rule.
_OBJECTIVE_SHARE = 0.35
_FRONTIER_GAMES, _FRONTIER_ROUNDS = 3, 40
_FREE = 2
"""The unconstrained model's place among the candidates."""


class _Recipe(NamedTuple):
    hidden_units: int
    ridge: float
    free_rounds: int
    """Of descent without the rule."""
    free_step: float
    step: float


_RECIPES: dict[ModelKind, _Recipe] = {
    "logistic": _Recipe(hidden_units=0, ridge=1, free_rounds=20, free_step=1.9, step=1),
    "network": _Recipe(hidden_units=16, ridge=10, free_rounds=200, free_step=1, step=0.5),
}


@dataclass(frozen=True)
class Shortlist:
    """A mixture of the candidates, which may be of one."""

    mixture: Mixture
    rounds: Integers
    """The round of each of its models. 0 is the unconstrained model, below 0 a constant."""
    tallies: Array
    """A row for each of its models."""


@dataclass(frozen=True)
class Fit:
    constraints: Constraints
    play: GameHistory
    tallies: Array
    """A row for each round."""
    model_at: Callable[[Array], Model]
    unconstrained: Model
    shrunk: Shortlist
    """The best mixture that meets the rule in expectation."""
    single: Shortlist
    """The best iterate."""


@dataclass(frozen=True)
class Frontier:
    """The best mixture found at each level of a rule, nearly up to its strictest."""

    levels: Array
    mixtures: list[Mixture]
    errors: Array


class Trainer:
    """Keeps every model played. The first three reject all, accept all, and ignore the rule.

    A constant decision meets every rule, so some mixture of these candidates always does.
    """

    def __init__(
        self, features: Array, census: GroupCounts, rule: Rule, kind: ModelKind, seed: int
    ) -> None:
        self._features, self._census, self._rule, self._seed = features, census, rule, seed
        self._recipe = recipe = _RECIPES[kind]
        self._design = Design(features)
        self._coordinates = Coordinates(
            self._design, recipe.hidden_units, recipe.ridge, census.weights
        )
        self._points: list[Array] = []
        self._tallies = np.array([0 * census.sizes, census.sizes])
        self._exact = {0, 1}

    def fit(self, rounds: int | None, progress: Progress) -> Fit:
        if rounds is None:  # More groups need more models to mix.
            rounds = min(20 + 40 * sum(self._census.group_counts), 320)
        recipe, constraints = self._recipe, self._rule.constraints(self._census)
        _check_rounds(len(constraints.limits), rounds)
        early = recipe.free_rounds / (recipe.free_rounds + rounds)
        self._descend(lambda share: progress(early * share))
        played = self._play(
            constraints, rounds, lambda share: progress(early + (1 - early) * share)
        )
        tallies = self._tallies[_FREE + 1 :].copy()
        single = self._shortlist(constraints, _best_iterate)
        shrunk = self.shrunk(constraints)
        return Fit(
            constraints,
            played,
            tallies,
            self._coordinates.model,
            self._model(_FREE),
            shrunk,
            single,
        )

    def shrunk(self, constraints: Constraints, margins: Array | float = 0) -> Shortlist:
        """The best mixture that meets each constraint by its margin, or comes nearest."""
        added = np.r_[0, np.broadcast_to(margins, len(constraints.limits))]
        return self._shortlist(constraints, lambda values: shrink(values + added))

    def _shortlist(self, constraints: Constraints, choose: Callable[[Array], Blend]) -> Shortlist:
        # The game ran in float32. Whatever is kept is scored again as a saved model would be.
        while True:
            blend = choose(true_values(self._census, constraints, self._tallies))
            if not (doubted := sorted({*blend.indices.tolist()} - self._exact)):
                break
            self._exact.update(doubted)
            decided = decisions([*map(self._model, doubted)], self._features)
            rescored = np.array([*map(self._census.quick_tally, decided)])
            if np.array_equal(rescored, self._tallies[doubted]):
                break
            self._tallies[doubted] = rescored
        return Shortlist(self._mixture(blend), blend.indices - _FREE, self._tallies[blend.indices])

    def frontier(self, progress: Progress) -> Frontier:
        """After `fit`: a few short games at other levels, then all the models shrunk at each."""
        rule, census = self._rule, self._census
        unaided = rule.reached(census, self._tallies[_FREE])
        loosest = max(rule.level, unaided, key=lambda level: abs(level - rule.strictest))
        aims = np.linspace(rule.strictest, loosest, _FRONTIER_GAMES, endpoint=False)
        for index, level in enumerate(aims):
            listener = stage(progress, index, len(aims))
            self._play(rule.constraints(census, level), _FRONTIER_ROUNDS, listener)
        # Exactly equal rates for many groups take more models than short games supply.
        tightest = rule.strictest + 0.03 * (loosest - rule.strictest)
        levels, errors = np.linspace(loosest, tightest, 7), census.error(self._tallies)
        blends = [
            shrink(true_values(census, rule.constraints(census, level), self._tallies))
            for level in levels
        ]
        least = np.array([blend.weights @ errors[blend.indices] for blend in blends])
        return Frontier(levels, [*map(self._mixture, blends)], least)

    def _descend(self, progress: Progress) -> None:
        recipe, no_rule = self._recipe, Constraints((), np.empty((0, len(self._census.sizes))), 0)
        start = self._coordinates.start(self._seed)
        played, tallies = self._game(no_rule, start, recipe.free_rounds, recipe.free_step, progress)
        # A network's steps can swing, so the best of the last few is taken.
        last = played.values[-10:]
        chosen = [best_index(last) - len(last)]
        self._keep(played.points[chosen], tallies[chosen])

    def _play(self, constraints: Constraints, rounds: int, progress: Progress) -> GameHistory:
        start, step = self._points[0], self._recipe.step
        played, tallies = self._game(constraints, start, rounds, step, progress)
        self._keep(played.points, tallies)
        return played

    def _game(
        self, constraints: Constraints, start: Array, rounds: int, step: float, progress: Progress
    ) -> tuple[GameHistory, Array]:
        losses = Losses(self._design, self._census, self._coordinates, constraints)
        setup = GameSetup(Problem(losses, WholeSpace(), start), rounds)
        players = GradientStep(step=step), SwapRegret(objective_share=_OBJECTIVE_SHARE)
        played = play(setup, *players, progress)
        return played, np.array(losses.tallies[: len(played.points)])

    def _keep(self, points: Array, tallies: Array) -> None:
        self._points += [*points]
        self._tallies = np.vstack([self._tallies, tallies])

    def _model(self, index: int) -> Model:
        model = self._coordinates.model(self._points[max(index - _FREE, 0)])
        return model if index >= _FREE else model.constant(favourable=bool(index))

    def _mixture(self, blend: Blend) -> Mixture:
        return Mixture([self._model(index) for index in blend.indices.tolist()], blend.weights)


def _best_iterate(values: Array) -> Blend:
    best = _FREE + best_index(values[_FREE:])
    return Blend(np.array([best]), np.ones(1), bool((values[best, 1:] <= 0).all()), np.empty(0))


def _check_rounds(constraints: int, rounds: int) -> None:
    most = min(MOST_ROUNDS, most_rounds(constraints + 1))
    if not 1 <= rounds <= most:
        raise FieldError("rounds", f"give from 1 to {most:,} for a rule of this size.")
