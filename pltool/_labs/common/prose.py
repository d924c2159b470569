"""Markdown for the notes under the player."""

import re
from collections.abc import Iterable, Sequence
from html import escape

from pltool._engine.core.constants import Constants
from pltool._scene import format_number
from pltool._scene.glossary import first_uses


def literal(text: str) -> str:
    """Text that Markdown shows as it is: no emphasis, links, mathematics or HTML."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))
    # Addresses and :shortcodes: are recognised after escapes are read, so break them up unseen.
    return re.sub(r"(\\[:@]|www)(?=\S)", "\\1\N{WORD JOINER}", escaped)


def with_terms(text: str, lab: str) -> str:
    """Escaped text, with the first use of each term marked so that the player can define it."""
    for term, place in reversed(list(first_uses(text, lab))):
        named = f'data-name="{escape(term.name)}" aria-description="{escape(term.meaning)}"'
        marked = f'<span class="pl-term" tabindex="0" {named}>{text[place]}</span>'
        text = text[: place.start] + marked + text[place.stop :]
    return text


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
