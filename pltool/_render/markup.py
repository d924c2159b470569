"""Markdown with mathematics as HTML that needs no script or font. Raw HTML stays text."""

import re
from functools import cache
from html import escape
from typing import Any
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        tree = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # the converter's errors share no base class
        return f"<code>{escape(latex)}</code>"
    # It writes symbols as numeric entities inside text, which serializing escapes once too often.
    return re.sub(r"&amp;(#x[0-9A-Fa-f]+;)", r"&\1", ElementTree.tostring(tree, encoding="unicode"))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.use(dollarmath_plugin, renderer=_mathml, allow_labels=False, double_inline=True)


def to_html(markdown: str) -> str:
    return _parser().render(markdown)
