"""What every drift provides."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.parameters import component, parameter


class Course(NamedTuple):
    """Where the function's minimizer is in each round, and how far the function has turned."""

    offsets: Array
    """From the middle of the domain, in the plane of the first two coordinates."""
    angles: Array

    @classmethod
    def through(cls, x: Array, y: Array) -> "Course":
        return cls(np.stack([x, y], axis=-1), np.zeros(len(x)))


@component
class Drift(ABC):
    title: ClassVar[str]
    turns: ClassVar[bool] = False
    size: float = parameter(
        1.0,
        "Drift Cₜ",
        "The most that the function's value may change, anywhere, from one round to the next.",
        least=0,
        most=1e9,
        slider=(0.01, 20),
        first=True,
    )

    @abstractmethod
    def course(self, pace: float, rounds: int, room: Array, seed: int) -> Course:
        """The course at a pace from 0 (still) to 1 (the largest moves that fit).

        `room` holds the domain's half-widths in x and y.
        """

    def extremes(self, room: Array) -> Array:
        """The offsets that reach farthest along each axis, at any pace."""
        return radius(room) * np.array([[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]])


def radius(room: Array) -> float:
    """Of the disc that a wandering minimizer keeps to, well clear of the boundary."""
    return 0.6 * float(room.min())


def wander(lengths: Array, room: Array, seed: int) -> Course:
    """Moves in random directions, reflected off the walls of a square inside the disc.

    A length of 1 is the square's half-width. Reflection never lengthens a move.
    """
    headings = np.random.default_rng(seed).uniform(0, 2 * np.pi, len(lengths))
    free = np.cumsum(lengths * np.array([np.cos(headings), np.sin(headings)]), axis=1)
    x, y = (np.abs((free - 1) % 4 - 2) - 1) * radius(room) / np.sqrt(2)
    return Course.through(x, y)
