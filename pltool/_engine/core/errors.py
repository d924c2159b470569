"""The one exception that users see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class PltoolError(ValueError):
    """Bad input. The message names the field and the remedy."""


class FieldError(PltoolError):
    """Bad input in one field. Validation prefixes the path of the table that holds it."""

    def __init__(self, field: str, problem: str) -> None:
        super().__init__(field, problem)
        self.field = field
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else all of them."""
    names = list(known)
    nearest = get_close_matches(name, names, n=1)
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join(names)}."


@contextmanager
def blamed_on(field: str) -> Iterator[None]:
    """Name the field in errors that do not name one yet."""
    try:
        yield
    except FieldError:
        raise
    except PltoolError as error:
        raise FieldError(field, str(error)) from None
