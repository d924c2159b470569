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
from pltool._engine.fairness.losses import Losses, Preconditioner, true_values
from pltool._engine.fairness.models import Mixture, Model, ModelKind, decisions
from pltool._engine.fairness.rules import Constraints, Rule
from pltool._engine.game import GameSetup, GradientStep, SwapRegret
from pltool._engine.game.loop import GameHistory, most_rounds, run_game
from pltool._engine.problems import Problem
from pltool._engine.solution.shrinking import Blend, best_index, shrink

MOST_ROUNDS = 2_000

# Under a half, so that θ overshoots at once and shrinking has models on both sides of the rule.
_OBJECTIVE_SHARE = 0.35
_FRONTIER_GAMES, _FRONTIER_ROUNDS = 3, 40
_UNCONSTRAINED = 2
"""The unconstrained model's place among the candidates."""


class _Hyperparameters(NamedTuple):
    hidden_units: int
    ridge: float
    unconstrained_rounds: int
    unconstrained_step: float
    step: float


_HYPERPARAMETERS: dict[ModelKind, _Hyperparameters] = {
    "logistic": _Hyperparameters(
        hidden_units=0, ridge=1, unconstrained_rounds=20, unconstrained_step=1.9, step=1
    ),
    "network": _Hyperparameters(
        hidden_units=16, ridge=10, unconstrained_rounds=200, unconstrained_step=1, step=0.5
    ),
}


@dataclass(frozen=True)
class CandidateMixture:
    """A mixture of the candidates, which may be of one."""

    mixture: Mixture
    rounds: Integers
    """The round of each of its models. 0 is the unconstrained model, below 0 a constant."""
    tallies: Array
    """A row for each of its models."""


@dataclass(frozen=True)
class Fit:
    constraints: Constraints
    history: GameHistory
    tallies: Array
    """A row for each round."""
    model_at: Callable[[Array], Model]
    unconstrained: Model
    shrunk: CandidateMixture
    """The best mixture that meets the rule in expectation."""
    single: CandidateMixture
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
        self, features: Array, counter: GroupCounts, rule: Rule, kind: ModelKind, seed: int
    ) -> None:
        self._features, self._counter, self._rule, self._seed = features, counter, rule, seed
        self._settings = settings = _HYPERPARAMETERS[kind]
        self._design = Design(features)
        self._preconditioner = Preconditioner(
            self._design, settings.hidden_units, settings.ridge, counter.weights
        )
        self._points: list[Array] = []
        self._tallies = np.array([0 * counter.sizes, counter.sizes])
        self._exact = {0, 1}

    def fit(self, rounds: int | None, progress: Progress) -> Fit:
        if rounds is None:  # More groups need more models to mix.
            rounds = min(20 + 40 * sum(self._counter.groups_per_column), 320)
        settings, constraints = self._settings, self._rule.constraints(self._counter)
        _check_rounds(len(constraints.limits), rounds)
        early = settings.unconstrained_rounds / (settings.unconstrained_rounds + rounds)
        self._fit_unconstrained(lambda share: progress(early * share))
        history = self._play(
            constraints, rounds, lambda share: progress(early + (1 - early) * share)
        )
        tallies = self._tallies[_UNCONSTRAINED + 1 :].copy()
        single = self._choose(constraints, _best_iterate)
        shrunk = self.shrunk(constraints)
        return Fit(
            constraints,
            history,
            tallies,
            self._preconditioner.model,
            self._model(_UNCONSTRAINED),
            shrunk,
            single,
        )

    def shrunk(self, constraints: Constraints, margins: Array | float = 0) -> CandidateMixture:
        """The best mixture that meets each constraint by its margin, or comes nearest."""
        added = np.r_[0, np.broadcast_to(margins, len(constraints.limits))]
        return self._choose(constraints, lambda values: shrink(values + added))

    def _choose(
        self, constraints: Constraints, choose: Callable[[Array], Blend]
    ) -> CandidateMixture:
        # The game ran in float32. Whatever is kept is scored again as a saved model would be.
        while True:
            blend = choose(true_values(self._counter, constraints, self._tallies))
            if not (unchecked := sorted({*blend.indices.tolist()} - self._exact)):
                break
            self._exact.update(unchecked)
            decided = decisions([*map(self._model, unchecked)], self._features)
            rescored = np.array([*map(self._counter.quick_tally, decided)])
            if np.array_equal(rescored, self._tallies[unchecked]):
                break
            self._tallies[unchecked] = rescored
        return CandidateMixture(
            self._mixture(blend), blend.indices - _UNCONSTRAINED, self._tallies[blend.indices]
        )

    def frontier(self, progress: Progress) -> Frontier:
        """After `fit`: a few short games at other levels, then all the models shrunk at each."""
        rule, counter = self._rule, self._counter
        unconstrained = rule.reached(counter, self._tallies[_UNCONSTRAINED])
        loosest = max(rule.level, unconstrained, key=lambda level: abs(level - rule.strictest))
        aims = np.linspace(rule.strictest, loosest, _FRONTIER_GAMES, endpoint=False)
        for index, level in enumerate(aims):
            listener = stage(progress, index, len(aims))
            self._play(rule.constraints(counter, level), _FRONTIER_ROUNDS, listener)
        # Exactly equal rates for many groups take more models than short games supply.
        tightest = rule.strictest + 0.03 * (loosest - rule.strictest)
        levels, errors = np.linspace(loosest, tightest, 7), counter.error(self._tallies)
        blends = [
            shrink(true_values(counter, rule.constraints(counter, level), self._tallies))
            for level in levels
        ]
        least = np.array([blend.weights @ errors[blend.indices] for blend in blends])
        return Frontier(levels, [*map(self._mixture, blends)], least)

    def _fit_unconstrained(self, progress: Progress) -> None:
        settings = self._settings
        no_rule = Constraints((), np.empty((0, len(self._counter.sizes))), 0)
        start = self._preconditioner.start(self._seed)
        history, tallies = self._game(
            no_rule, start, settings.unconstrained_rounds, settings.unconstrained_step, progress
        )
        # A network's steps can swing, so the best of the last few is taken.
        last = history.values[-10:]
        chosen = [best_index(last) - len(last)]
        self._keep(history.points[chosen], tallies[chosen])

    def _play(self, constraints: Constraints, rounds: int, progress: Progress) -> GameHistory:
        start, step = self._points[0], self._settings.step
        history, tallies = self._game(constraints, start, rounds, step, progress)
        self._keep(history.points, tallies)
        return history

    def _game(
        self, constraints: Constraints, start: Array, rounds: int, step: float, progress: Progress
    ) -> tuple[GameHistory, Array]:
        losses = Losses(self._design, self._counter, self._preconditioner, constraints)
        setup = GameSetup(Problem(losses, WholeSpace(), start), rounds)
        players = GradientStep(step=step), SwapRegret(objective_share=_OBJECTIVE_SHARE)
        history = run_game(setup, *players, progress)
        return history, np.array([*map(losses.tally, history.points)])

    def _keep(self, points: Array, tallies: Array) -> None:
        self._points += [*points]
        self._tallies = np.vstack([self._tallies, tallies])

    def _model(self, index: int) -> Model:
        model = self._preconditioner.model(self._points[max(index - _UNCONSTRAINED, 0)])
        return model if index >= _UNCONSTRAINED else model.constant(favourable=bool(index))

    def _mixture(self, blend: Blend) -> Mixture:
        return Mixture([self._model(index) for index in blend.indices.tolist()], blend.weights)


def _best_iterate(values: Array) -> Blend:
    best = _UNCONSTRAINED + best_index(values[_UNCONSTRAINED:])
    return Blend(np.array([best]), np.ones(1), bool((values[best, 1:] <= 0).all()), np.empty(0))


def _check_rounds(constraints: int, rounds: int) -> None:
    most = min(MOST_ROUNDS, most_rounds(constraints + 1))
    if not 1 <= rounds <= most:
        raise FieldError("rounds", f"give from 1 to {most:,} for a rule of this size.")
