"""The drifts whose size the user sets."""

from typing import ClassVar, Literal

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter
from pltool._engine.tracking.drifts.base import Course, Drift, radius, wander


@component
class Circle(Drift):
    title: ClassVar[str] = "Circle"
    kind: Literal["circle"] = "circle"

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        phase = np.pi * pace * np.arange(rounds)
        return Course.through(radius(room) * np.cos(phase), radius(room) * np.sin(phase))


@component
class FigureEight(Drift):
    title: ClassVar[str] = "Figure eight"
    kind: Literal["figure_eight"] = "figure_eight"

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        phase = np.pi * pace * np.arange(rounds)
        return Course.through(radius(room) * np.cos(phase), radius(room) * np.sin(2 * phase) / 2)


@component
class RandomWalk(Drift):
    title: ClassVar[str] = "Random walk"
    kind: Literal["random_walk"] = "random_walk"

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        return wander(np.full(rounds, 2 * pace), room, seed)


@component
class Jumps(Drift):
    title: ClassVar[str] = "Jumps"
    kind: Literal["jumps"] = "jumps"
    every: int = parameter(
        15,
        "Rounds between jumps",
        "The function stands still in between.",
        least=1,
        most=100_000,
        slider=(2, 100),
    )

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        return wander(np.where(np.arange(rounds) % self.every == 0, 2 * pace, 0.0), room, seed)


@component
class Rotation(Drift):
    title: ClassVar[str] = "Rotation"
    turns: ClassVar[bool] = True
    kind: Literal["rotation"] = "rotation"

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        return Course(np.zeros((rounds, 2)), np.pi / 2 * pace * np.arange(rounds))

    def extremes(self, room: Array) -> Array:
        return np.zeros((1, 2))


@component
class Flip(Drift):
    """To and fro along x, the slow axis: the drift that comes nearest to needing its budget."""

    title: ClassVar[str] = "Flip"
    kind: Literal["flip"] = "flip"

    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        return Course.through(pace * room[0] * (-1.0) ** np.arange(rounds), np.zeros(rounds))

    def extremes(self, room: Array) -> Array:
        return np.array([[room[0], 0.0], [-room[0], 0.0]])
