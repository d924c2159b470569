"""Markdown with mathematics as HTML that needs no script or font. Raw HTML stays text."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from pltool._render.mathml import to_mathml

Locate = Callable[[str], str]
"""From a picture's address as it was written to the one that a browser can load."""

# In "$5 or $10", "$5 for each $x$" and "5$ or 10$", the next dollar sign closes no mathematics.
_PRICE = re.compile(r"\$\d[^$]*(?:\$\d|[\s(]\$[\w\\])|(?<=\d)\$[\s.,;:)]")
# A line may not break between mathematics and its value or its punctuation.
_LOOSE_END = re.compile(r"</math></span>( = [^\s<]+|[.,:;?!)]+)")


def _price(state: StateInline, silent: bool) -> bool:
    if not _PRICE.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _image(renderer: Any, tokens: Any, index: int, options: Any, env: dict[str, Any]) -> str:
    tokens[index].attrs["src"] = env["locate"](tokens[index].attrs["src"])
    return renderer.image(tokens, index, options, env)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(gfm_autolink_plugin).use(
        dollarmath_plugin,
        renderer=lambda latex, options: to_mathml(latex, options["display_mode"]),
        allow_labels=False,
        double_inline=True,
    )
    parser.inline.ruler.before("math_inline", "price", _price)
    parser.add_render_rule("image", _image)
    return parser


def to_html(markdown: str, locate: Locate = str, inline: bool = False) -> str:
    """`inline` is for a title or a label, in which "> 5" is no quotation and "- 3" no list."""
    render = _parser().renderInline if inline else _parser().render
    return _LOOSE_END.sub(r"</math>\1</span>", render(markdown, {"locate": locate}))


def pictures_in(markdown: str) -> Iterator[tuple[str, int]]:
    """Each picture's address, and the line of its paragraph, from 0."""
    for block in _parser().parse(markdown):
        for token in block.children or ():
            if token.type == "image":
                yield str(token.attrs["src"]), block.map[0] if block.map else 0
