import re
from html.parser import HTMLParser

import pytest

from pltool._labs.common.prose import literal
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


@pytest.mark.parametrize(
    "text",
    ["$5 or $10", "$5-$10", "US$5 (or $10.50)", "5$ or 10$.", "> 5", "- 3", "1. No", "# of rounds"],
)
def test_a_label_is_neither_mathematics_nor_a_block(text):
    assert parsed(to_html(text, inline=True)) == (set(), text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$5 for each $x$", "$5 for each x"),
        ("$ 2x $ and $3$", "2x and 3"),
        (r"2$\pi$ or $2 + x$.", "2π or 2+x."),
        ("It costs $10. We solve $$x^2$$ with $y$.", "It costs $10. We solve x2 with y."),
        ("cost $5 and $(x+y)$ holds", "cost $5 and (x+y) holds"),
        ("It costs $10. Then $-x$ is", "It costs $10. Then −x is"),
        ("$10 ($x$ each), or $3 for $ y $.", "$10 (x each), or $3 for y."),
        ("in $ and $[x]$, 5$, 6$, 7 $ or 8 $.", "in $ and [x], 5$, 6$, 7 $ or 8 $."),
        ("$5 on one line,\n$|x|$ on the next", "$5 on one line,\n|x| on the next"),
        (r"$\boldsymbol{\theta} \in \R \mathbb{RE} \mathbf{12}$", "𝜽∈ℝℝ𝔼𝟏𝟐"),
    ],
)
def test_dollars_round_mathematics_still_typeset_it(text, shown):
    assert parsed(to_html(text))[1] == shown


@pytest.mark.parametrize(
    ("environment", "row", "cells"),
    [("aligned", "a &= b", 4), ("gathered", "a = b", 2), ("dcases", "a & b", 4)],
)
def test_lines_of_mathematics_become_a_table(environment, row, cells):
    html = to_html(rf"$$\begin{{{environment}}} {row} \\[2pt] {row} \end{{{environment}}}$$")
    assert (html.count("<mtr"), html.count("<mtd")) == (2, cells)
    assert not {"&", "[", "\\"} & set(parsed(html)[1])


@pytest.mark.parametrize(
    "latex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\style{position:fixed}{x}",
        r"\class{pl-stage}{x}",
        r'\color{red" onclick="alert(1)}x',
        r"\text{&#x3C;a href=b&#x3E;}x",
    ],
)
def test_tex_makes_no_live_attribute(latex):
    names, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: names.update(dict(attributes))
    parser.feed(to_html(f"${latex}$").partition("<math")[2].partition(">")[2])
    assert names <= {"mathcolor"}
    assert parsed(to_html(f"${latex}$"))[1].endswith("x")


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        (r"| $\|x\|$ | $|x|$ |", ["‖x‖", "|x|"]),
        (r"|$|x|$|$$\|y\|$$|", ["|x|", "‖y‖"]),
        (r"| $5 | $P(a|b)$ |", ["$5", "P(a|b)"]),
        (r"|$5|$x$|", ["$5", "x"]),
        (r"| Cost in $ | Gain in $ |", ["Cost in $", "Gain in $"]),
        (r"| a \| b | `$a\|b$` |", ["a | b", "$a|b$"]),
    ],
)
def test_a_formulas_bars_do_not_end_a_cell(row, cells):
    html = to_html(f"{row}\n|---|---|\n{row}")
    found = re.findall(r"<t[hd]>(.*?)</t[hd]>", html, re.DOTALL)
    assert [parsed(cell)[1] for cell in found] == cells * 2
