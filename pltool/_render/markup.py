"""Markdown with mathematics as HTML that needs no script or font. Raw HTML stays text."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from pltool._render.mathml import to_mathml

Locate = Callable[[str], str]
"""From a picture's address as it was written to the one that a browser can load."""

# Pandoc's rule, which tells a formula from a price: the next dollar sign closes it, with no space
# before and no digit after. An opening bracket counts as a space, and "5$," opens nothing.
_TIGHT = r"(?!(?<=\d)\$[.,;:)])\$(?!\s)(?:\\.|[^\\$])+(?<![\s(])\$(?!\d)"
# "$ x $" has a space at both ends, and stands apart from the words round it.
_PADDED = r"(?<!\d)(?<!\d )\$\s(?:\\.|[^\\$])+(?<=\s)\$(?=[.,;:?!)]*(?:\s|$))"
_FORMULA = re.compile(rf"\$\$|{_TIGHT}|{_PADDED}", re.DOTALL)
# In "|$5|$x$|" the bar ends a cell. Code and escapes are matched only to be passed over.
_IN_ROW = re.compile(rf"`[^`]*`|\\.|(\$\$.+?\$\$|{_TIGHT}(?!(?<=\|\$)[\w\\]))")
_HIDDEN_BAR = "\0"  # The parser has already replaced any that was typed.
# A line may not break between mathematics and its value or its punctuation.
_LOOSE_END = re.compile(r"</math></span>( = [^\s<]+|[.,:;?!)]+)")


def _price(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$" or _FORMULA.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "$"
    state.pos += 1
    return True


def _hide_bars(state: StateCore) -> None:
    """A table would split its cells at a formula's bars, and take the backslash from `\\|`."""

    def hidden(found: re.Match[str]) -> str:
        return found[0].replace("|", _HIDDEN_BAR) if found[1] else found[0]

    state.src = "\n".join(_IN_ROW.sub(hidden, line) for line in state.src.split("\n"))


def _restore_bars(state: StateCore) -> None:
    for token in state.tokens:
        token.content = token.content.replace(_HIDDEN_BAR, "|")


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
    parser.core.ruler.before("block", "hide_bars", _hide_bars)
    parser.core.ruler.after("block", "restore_bars", _restore_bars)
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
