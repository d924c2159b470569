"""The prover: how many textbook problems it decides, and what a proof adds to a run."""

import time
from collections import defaultdict

import numpy as np

import pltool
from benchmarks import report
from pltool._engine.domains import Box
from pltool._engine.formula import parse_expression
from pltool._engine.proof.function import prove_function
from pltool._engine.proof.model import Model
from pltool._engine.proof.optimum import minimum_of_component, prove_minimum
from tests.engine.proof.problems import HARD, TEXTBOOK, model, textbook

USUAL = [
    "(x - 1)^2 + 10(y - x^2)^2",
    "x^2 + 3sin(x)^2 + y^2",
    "exp(x + 3y - 0.1) + exp(x - 3y - 0.1) + exp(-x - 0.1)",
    "(4 - 2.1x^2 + x^4/3)x^2 + x y + (4y^2 - 4)y^2",
    "log(1 + exp(x - y)) + (x^2 + y^2)/10",
    "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
    "sqrt(1 + x^2 + 2y^2)",
    "x^4 + y^4 - 4x y",
    "sin(x)cos(y) + (x^2 + y^2)/5",
]


def timed(work, *arguments):
    """Once, since a proof is kept."""
    began = time.process_time()
    with np.errstate(all="ignore"):
        return work(*arguments), time.process_time() - began


def is_right(proof, answer):
    if answer in ("infeasible", "unbounded"):
        return proof.result == answer
    return proof.result == "optimal" and np.isclose(proof.upper, float(answer), 2e-6, 2e-6)


def optima():
    by_size, wrong = defaultdict(list), 0
    for name, (answer, *_) in TEXTBOOK.items():
        problem = Model.of(*textbook(name))
        proof, seconds = timed(prove_minimum, problem)
        decided = proof.result != "unknown"
        wrong += decided and not is_right(proof, answer)
        by_size[min(max(problem.dimension, 2), 4)].append((decided, seconds))
    sizes = {2: "one or two variables", 3: "three variables", 4: "four or more"}
    for size, rows in sorted(by_size.items()):
        decided, seconds = np.array(rows).T
        target = 95 if size < 4 else 50
        report(f"{len(rows)} in {sizes[size]}: decided", 100 * decided.mean(), "%", at_least=target)
        report("  median", np.median(seconds), "s", at_most=0.15 if size == 2 else None)
        report("  90th percentile", np.percentile(seconds, 90), "s")
        report("  longest", seconds.max(), "s")
    report("decided wrongly", wrong, at_most=0)


def constants(formula):
    """What a run of descent asks for: the minimum, β, convexity and μ."""
    box = Box(lower=(-3.0, -3.0), upper=(3.0, 3.0))
    proof = prove_function(parse_expression(formula), ("x", "y"), box)
    return proof.minimum, proof.convex, proof.pl(proof.smooth.value or 1)


def proofs_repeated():
    problem = {"kind": "typed", "minimize": USUAL[3], "subject_to": ["x^2 + y^2 <= 2.5"]}
    objective = {"kind": "typed", "formula": USUAL[0]}
    counts = []
    for length in (50, 60):
        pltool.run({"lab": "game", "problem": problem, "rounds": length})
        method = {"kind": "gradient", "step": 0.1 / length}
        pltool.run({"lab": "descent", "objective": objective, "steps": length, "method": method})
        counts.append(minimum_of_component.cache_info().misses + prove_function.cache_info().misses)
    return counts[1] - counts[0]


def main():
    optima()
    minimum_of_component.cache_clear()
    seconds = [timed(constants, formula)[1] for formula in USUAL]
    report("minimum, β and μ of a usual formula, median", np.median(seconds), "s", at_most=0.15)
    report("  longest", max(seconds), "s")
    report("proofs repeated for another step or length", proofs_repeated(), at_most=0)
    report("a hard case, left undecided", timed(prove_minimum, model(*HARD))[1], "s", at_most=2)
