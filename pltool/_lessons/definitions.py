"""The glossary in typeset words: a term's first use becomes a button that shows its meaning."""

import re
from collections.abc import Iterator
from html import escape

from pltool._scene.glossary import Term, first_uses

# Only plain text is searched, and so not a heading, a link, mathematics or an emphasized term.
_NOT_PLAIN = re.compile(r"<(math|h\d|a|code|em|th)\b.*?</\1>|<[^>]*>|&#?\w+;", re.DOTALL)
_EMPHASIZED = re.compile(r"<em>(.*?)</em>", re.DOTALL)
# A line may break after any button, which would strand these at the start of the next.
_PUNCTUATION = re.compile(r"(?:['’]s)?[.,;:?!)]*")


def with_definitions(html: str, lab: str, name: str, earlier: str = "") -> str:
    """`name` is unique on the page. A term that the `earlier` HTML has used is left alone, and so
    is one that this HTML defines itself, by emphasis."""
    own = " | ".join(_EMPHASIZED.findall(earlier + html)).replace("\n", " ")
    known = {term for term, _ in (*first_uses(own, lab), *_uses(earlier, lab))}
    uses = [(term, place) for term, place in _uses(html, lab) if term not in known]
    meanings = ""
    for number, (term, place) in reversed([*enumerate(uses)]):
        target, meaning = f"term-{name}-{number}", escape(term.meaning)
        button = f'<button class="term" popovertarget="{target}" title="{meaning}">'
        html = html[: place.start] + _unbroken(
            f"{button}{html[place]}</button>", html[place.stop :]
        )
        meanings += f'<div class="meaning" id="{target}" popover role="note">'
        meanings += f"<strong>{escape(term.name)}</strong> {meaning}</div>"
    return html + meanings


def _unbroken(button: str, rest: str) -> str:
    after = _PUNCTUATION.match(rest)
    end = after.end() if after else 0
    return f'<span class="unbroken">{button}{rest[:end]}</span>{rest[end:]}'


def _uses(html: str, lab: str) -> Iterator[tuple[Term, slice]]:
    plain = _NOT_PLAIN.sub(lambda found: "|" * len(found[0]), html)
    return first_uses(plain.replace("\n", " "), lab)
