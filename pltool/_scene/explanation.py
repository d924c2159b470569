"""What a panel says about itself on request, and the terms that the player defines."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class LessonStep:
    lesson: str
    """Its address."""
    number: int
    title: str
    """Of the step."""


@dataclass(frozen=True)
class Explanation:
    text: str
    """Two or three plain sentences."""
    taught_in: LessonStep
    quantity: str = ""
    """What a chart's height is, with its verb, for the pointer's sentence: "the gap is"."""
    terms: Sequence[str] = ()
    """The names of those in the view's title and labels. `explained` finds them."""


@dataclass(frozen=True)
class Definition:
    name: str
    meaning: str
    spellings: Sequence[str]
