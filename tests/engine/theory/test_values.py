"""Every bound can be worked out by hand from the values that come with it."""

import re
import unicodedata
from functools import cache
from importlib import import_module

import numpy as np
import pytest

import pltool
from pltool._engine.theory.check import Claim
from pltool._experiment.presets import presets
from pltool._experiment.schema import dump
from pltool._labs.common.verdicts import headline, split_checks, verdict_table
from pltool._paths import SITE
from pltool._render.markup import to_html


def halving(x, oracle):
    while True:
        yield (x := x / 2)


def preset(name, **changes):
    return dump(presets()[name].experiment) | changes


def sgd(name, **changes):
    return preset(name, runs=40, steps=30, **changes)


def game(player, **changes):
    return preset("convex-lens", rounds=25, lambda_player=player, **changes)


BACKTRACKING = {"kind": "backtracking"}
RUNS = {
    "lens": preset("lens", rounds=20),
    "varying κ": preset("disc-and-wall", rounds=20),
    "ascent": game({"kind": "ascent", "step": 0.5, "radius": 9}, theta_player=BACKTRACKING),
    "own steps": game({"kind": "ascent"}, theta_player=BACKTRACKING),
    "barrier": game({"kind": "barrier"}, theta_player={"kind": "newton"}),
    "tracking": preset("orbit", rounds=20),
    "typed drift": preset("your-own-motion", rounds=12),
    "violated": preset("mu-too-good"),
    "flat": preset("flat-bottom", steps=20),
    "simplex": preset("three-ways-to-stay-inside", steps=20),
    "quadratic": {
        "lab": "descent",
        "steps": 10,
        "method": {"kind": "newton"},
        "rivals": [BACKTRACKING, {"kind": "heavy_ball"}, {"kind": "subgradient"}],
    },
    "newton": preset("newton-squares", steps=3),
    "own method": {"lab": "descent", "steps": 5, "domain": {"kind": "ball"}, "method": halving},
    "landscape": preset("star-convex", steps=8),
    "projection": preset("obtuse-angle"),
    "regret": preset("hedge-is-not-enough", rounds=60),
    "gradient regret": {"lab": "regret", "rounds": 40, "first": "online_gradient"},
    "floor": sgd("noise-floor"),
    "smooth": sgd("best-or-drawn"),
    "average": sgd("average-the-iterates"),
    "strong": sgd("noise-floor", schedule="inverse", domain={"kind": "ball"}),
    "batches": sgd("minibatches"),
    "duality": preset("set-the-price"),
    "maximizing": preset("shadow-prices"),
    "fairness": preset("hiring", rounds=15, evaluation={"curve": False}),
}
NEVER_JUDGED = {"Follow the leader's external regret vanishes."}

# What is left of a bound, once its symbols are numbers, as Python.
_NOTATION = [
    (r"\\textstyle|\\quad|\\[, ]", " "),
    (
        r"\\t?frac\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\d|\[\d+\])\s*(\{(?:[^{}]|\{[^{}]*\})*\}|\d|\[\d+\])",
        r"((\1)/(\2))",
    ),
    (r"\\(ln|sqrt|tanh)\s*(\[\d+\]|\(\([^()]*\)/\([^()]*\)\))", r"\\\1(\2)"),
    (r"\{", "("),
    (r"\}", ")"),
    (r"(?<=[\d)\]])\s*(?=[(\[]|\\(?:ln|sqrt|tanh))", "*"),
    (r"\^", "**"),
    (r"\\cdot", "*"),
    (r"\\(ln|sqrt|tanh)", r"\1"),
    (r"\[(\d+)\]", r"v[\1]"),
]
_RELATION = r"(\\le(?![a-z])|\\ge|\\approx|>|=)"


@cache
def checks(name):
    return pltool.run(RUNS[name]).summary["checks"]


def judged(name):
    return [each for each in checks(name) if each["verdict"] in ("holds", "violated")]


def with_numbers(check):
    """The bound, with [i] in the place of the symbol that has the i-th value."""
    symbols = [key.partition(" = ")[0] for key in check["values"]]
    either = "|".join(
        re.escape(symbol) + "(?![a-z])" * bool(re.search(r"\\[a-z]+$", symbol))
        for symbol in sorted(symbols, key=len, reverse=True)
    )
    return re.sub(
        rf"{either}|\\[A-Za-z]+",
        lambda found: f"[{symbols.index(found[0])}]" if found[0] in symbols else found[0],
        check["bound"],
    )


def as_number(text):
    """From 1,825, −2.5×10⁻⁷ or 10⁻⁶."""
    text = re.sub("(?<!×)10(?=[⁻⁰¹²³⁴-⁹])", "1×10", text).replace("×10", "e").replace(",", "")
    return float(unicodedata.normalize("NFKC", text).replace("−", "-"))


def worked_out(text, values):
    for pattern, replacement in _NOTATION:
        text = re.sub(pattern, replacement, text)
    return eval(text, {"v": values, "ln": np.log, "sqrt": np.sqrt, "tanh": np.tanh})


@pytest.mark.parametrize("name", RUNS)
def test_each_symbol_has_a_value_and_the_values_give_the_verdict(name):
    assert judged(name)
    for check in judged(name):
        values, text = list(check["values"].values()), with_numbers(check)
        notation = r"\\(?:le|ge|approx|t?frac|ln|sqrt|tanh|cdot|textstyle|quad)(?![a-z])"
        assert not re.search("[A-Za-z]", re.sub(notation, "", text)), (check["name"], text)
        assert None not in values, check
        if check["name"] == "ordering":
            text = r"[0] \le [2], [1] \le " + text.partition(r"\le")[2]
        met = []
        for statement in re.split(r"(?<!\\),", text):
            parts = re.split(_RELATION, statement)
            sides = [worked_out(each, values) for each in parts[::2]]
            for left, relation, right in zip(sides, parts[1::2], sides[1:], strict=False):
                slack = {r"\approx": 0.2 * abs(right)}.get(relation, 1e-5 * abs(right) + 1e-9)
                excess = {r"\le": left - right, r"\ge": right - left, ">": right - left}
                met.append(excess.get(relation, abs(left - right)) <= slack)
        assert all(met) == (check["verdict"] == "holds"), check
        # These are judged in a rearranged form, so their reasons quote other numbers.
        quoted = re.search(r"(?:Closest|Broken) in .*against (\S+)\.( |$)", check["reason"])
        if quoted and check["name"].split(",")[0] not in ("progress", "central path"):
            assert right == pytest.approx(as_number(quoted[1]), rel=1e-3, abs=1e-12), check


def test_those_runs_judge_every_claim_in_the_product():
    files = [path for path in SITE.glob("pltool/**/*.py") if " = Claim(" in path.read_text("utf-8")]
    modules = [
        import_module(".".join(each.relative_to(SITE).with_suffix("").parts)) for each in files
    ]
    claims = {
        each.words for module in modules for each in vars(module).values() if type(each) is Claim
    }
    assert claims - {check["claim"] for name in RUNS for check in judged(name)} == NEVER_JUDGED


def made(*verdicts):
    claim = Claim("a", "A claim.", r"\|x\| \le r")
    return [claim.about_another("Not playing.")] + [
        claim.judged(verdict, "Because.", {r"\|x\|": 0.123456, "r": 2}) for verdict in verdicts
    ]


@pytest.mark.parametrize(
    ("verdicts", "line"),
    [
        (["holds"] * 7, "All 7 bounds held."),
        (["holds", "holds", "not applicable"], "Both bounds held. 1 more does not apply."),
        (["holds", "violated", "holds"], "1 of 3 bounds was violated."),
        (["violated"], "The one bound was violated."),
        (["holds", "holds", "inconclusive"], "2 of 3 bounds held. This run cannot judge 1."),
        (["inconclusive"], "This run cannot judge its bound."),
        (["not applicable"], "No bound applies to this run."),
    ],
)
def test_the_verdicts_open_with_one_line(verdicts, line):
    assert headline(made(*verdicts)) == line


def test_a_page_shows_what_broke_first_and_nothing_of_other_players():
    broken, rest = split_checks(made("not applicable", "holds", "violated"))
    assert [each.verdict for each in broken + rest] == ["violated", "holds", "not applicable"]
    assert "0.12346" in to_html(verdict_table(broken, str))

    result = pltool.run(RUNS["lens"])
    assert "Nash gap" in [check["name"] for check in result.summary["checks"]]
    verdicts = re.search('<section class="verdicts">.*</section>', result.to_html(), re.S)[0]
    assert "All 7 bounds held." in verdicts.partition("<details>")[0]
    assert "Nash" not in verdicts
