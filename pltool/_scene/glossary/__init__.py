"""The one glossary: looking a term up, and finding where a text first uses each."""

import re
from collections.abc import Iterator
from functools import cache

from pltool._scene.glossary.terms import TOPICS, Term

__all__ = ["TERMS", "TOPICS", "Term", "first_uses", "pattern_of", "terms_of"]

TERMS = {term.name: term for terms in TOPICS.values() for term in terms}

# Not \w, since a subscript or a Greek letter may stand beside a symbol.
_LETTER = "[A-Za-z]"


def terms_of(lab: str) -> list[Term]:
    """Those that can be recognized in this lab's text. With no lab, the unambiguous ones."""
    return [
        term
        for term in TERMS.values()
        if term.spellings and (not term.labs or lab in term.labs) and lab not in term.not_in
    ]


def pattern_of(spelling: str) -> str:
    """A word may have a capital or a plural, and a symbol not. `terms.js` has the same rule."""
    pattern = re.sub(r"[*()]", r"\\\g<0>", spelling)
    if re.match("[a-z]{2}", spelling):
        pattern = f"[{spelling[0]}{spelling[0].upper()}]{pattern[1:]}s?"
    before = f"(?<!{_LETTER})" if re.match(_LETTER, spelling) else ""
    after = f"(?!{_LETTER})" if re.match(_LETTER, spelling[-1]) else ""
    return before + pattern + after


@cache
def _finder(lab: str) -> tuple[re.Pattern[str], dict[str, Term]]:
    """The longest spelling wins, so that "duality gap" is not read as "gap"."""
    terms = {spelling: term for term in terms_of(lab) for spelling in term.spellings}
    # One test for the start of a word serves all spellings, and lets `re` go by first letters.
    longest_first = map(pattern_of, sorted(terms, key=len, reverse=True))
    either = "|".join(pattern.removeprefix(f"(?<!{_LETTER})") for pattern in longest_first)
    return re.compile(f"(?:(?<!{_LETTER})|(?!{_LETTER}))(?! )(?:{either})"), terms


def first_uses(text: str, lab: str = "") -> Iterator[tuple[Term, slice]]:
    """Each term in a plain text, with the place where it first appears."""
    pattern, terms = _finder(lab)
    seen = set()
    for found in pattern.finditer(text):
        word = found[0] if found[0] in terms else found[0][0].lower() + found[0][1:]
        if (term := terms[word if word in terms else word.removesuffix("s")]).name not in seen:
            seen.add(term.name)
            yield term, slice(*found.span())
