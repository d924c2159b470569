"""Markdown for the notes under the player."""

import re
from collections.abc import Iterable, Sequence

from pltool._engine.core.constants import Constants
from pltool._scene import format_number


def literal(text: str) -> str:
    """Text that Markdown shows as it is: no emphasis, links, mathematics or HTML."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # Addresses and :shortcodes: are recognised after escapes are read, so break them up unseen.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\N{WORD JOINER}", escaped)


def math(latex: str) -> str:
    """Inline mathematics that is safe in a table, where a bar would end the cell."""
    return "$" + latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip() + "$"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def constants_sentence(constants: Constants) -> str:
    mu, beta = constants.mu, constants.beta
    ratio = f", so κ = {format_number(constants.kappa)}" if mu.value > 0 else ""
    return (
        f"μ = {format_number(mu.value)} ({mu.origin}) and β = {format_number(beta.value)} "
        f"({beta.origin}){ratio}."
    )
