"""`pltool.solve` beside SciPy's SLSQP, on published small problems and on 1,000 variables."""

import time

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, NonlinearConstraint, minimize

import pltool
from benchmarks import report

DIMENSION = 1000


def problems():
    """Each is a weighted distance to a target, under constraints and bounds."""
    generator = np.random.default_rng(0)
    noise, ones = generator.normal(size=DIMENSION), np.ones(DIMENSION)
    ball = NonlinearConstraint(lambda x: x @ x, -np.inf, 100, jac=lambda x: 2 * x)
    planes = LinearConstraint(generator.normal(size=(20, DIMENSION)), -np.inf, -5)
    rises = sparse.diags([-1.0, 1.0], [0, 1], (DIMENSION - 1, DIMENSION))
    uneven = np.geomspace(1, 100, DIMENSION)
    yield "a ball and 20 half-spaces", noise, uneven, [ball, planes], None
    yield (
        "a budget and bounds",
        noise,
        uneven,
        [LinearConstraint(ones, 100, 100)],
        [(0, 1)] * DIMENSION,
    )
    trend = np.linspace(0, 10, DIMENSION) + noise
    yield "monotone regression", trend, ones, [LinearConstraint(rises, 0, np.inf)], None


def timed(solver, *arguments, **options):
    began = time.process_time()
    return solver(*arguments, **options), time.process_time() - began


def distance(x, target, weights):
    pull = weights * (x - target)
    return pull @ (x - target) / 2, pull


def large():
    for name, target, weights, constraints, bounds in problems():
        shared = {
            "args": (target, weights),
            "jac": True,
            "constraints": constraints,
            "bounds": bounds,
        }
        ours, our_time = timed(pltool.solve, distance, np.zeros(DIMENSION), **shared)
        theirs, their_time = timed(
            minimize,
            distance,
            np.zeros(DIMENSION),
            method="SLSQP",
            options={"maxiter": 500},
            **shared,
        )
        report(f"{name}: our time over SLSQP's", our_time / their_time, "×")
        report("  our time", our_time, "s")
        report("  our objective over SLSQP's, less 1", ours.fun / theirs.fun - 1)
        report("  violation", ours.maxcv)


def published():
    from benchmarks._hock_schittkowski import NUMBERS, outcome, slsqp

    for derivatives in (True, False):
        pairs = [
            [outcome(solver, number, derivatives) for solver in (pltool.solve, slsqp)]
            for number in NUMBERS
        ]
        print(
            f"  {len(pairs)} Hock–Schittkowski problems, {'with' if derivatives else 'without'} "
            "derivatives"
        )
        report("  feasible", sum(ours.feasible for ours, _ in pairs))
        report("  feasible for SLSQP", sum(theirs.feasible for _, theirs in pairs))
        missed = sum(theirs.feasible and not ours.feasible for ours, theirs in pairs)
        report("  feasible for SLSQP alone", missed, at_most=0)
        report(
            "  as low as SLSQP", sum(ours.matches(theirs) for ours, theirs in pairs), at_least=100
        )
        report("  reported as a success", sum(ours.success for ours, _ in pairs))
        ratios = [ours.evaluations / theirs.evaluations for ours, theirs in pairs]
        report("  evaluations over SLSQP's, median", np.median(ratios), "×", at_most=3)
        report("  evaluations over SLSQP's, 90th percentile", np.percentile(ratios, 90), "×")


def main():
    large()
    published()
