from html.parser import HTMLParser

import pytest

from pltool._labs.prose import literal
from pltool._render.markup import to_html


def parsed(html):
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.add(tag)
    parser.handle_data = text.append
    parser.feed(html)
    return tags, "".join(text).strip().replace("\N{WORD JOINER}", "")


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b>",
        "**x**",
        "=1+1",
        "$x$",
        "[a](http://example.org)",
        "a | b",
        "# x",
        ":red[x]",
        "&amp;",
    ],
)
def test_users_text_stays_text(text):
    assert parsed(to_html(literal(text))) == ({"p"}, text)


def test_mathematics_is_typeset_and_cannot_hold_html():
    tags, text = parsed(to_html(r"$\frac{\beta}{2} < \text{<script>}$ <img src=x>"))
    assert {"math", "mfrac"} <= tags
    assert not {"script", "img"} & tags
    assert text.startswith("β2<<script>")
