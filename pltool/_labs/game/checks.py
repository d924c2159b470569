"""The verdicts on a game."""

from dataclasses import replace

import numpy as np

from pltool._engine.game import WarmStart
from pltool._engine.theory import guarantee, tracking
from pltool._engine.theory.check import Check
from pltool._labs.game.analysis import Analysis
from pltool._labs.game.equilibria import equilibrium_checks

_UNCONSTRAINED = "There are no constraints, so λ has nothing to choose."


def game_checks(analysis: Analysis) -> list[Check]:
    rounding = 1e-11 * float(np.abs(analysis.play.values).max())
    return [
        _feasibility(analysis, rounding),
        _optimality(analysis, rounding),
        *_constant_step_checks(analysis, rounding),
        *_warm_start_checks(analysis, rounding),
        *equilibrium_checks(analysis, rounding),
    ]


def _feasibility(analysis: Analysis, rounding: float) -> Check:
    if analysis.problem.count == 1:
        return guarantee.FEASIBILITY.not_applicable(_UNCONSTRAINED)
    promise = analysis.guarantee
    check = guarantee.FEASIBILITY.compare(
        promise.violation, promise.violation_bound, rounding=rounding
    )
    return _with_proxies(analysis, check, "This half applies to any proxy, since λ sees the truth.")


def _with_proxies(analysis: Analysis, check: Check, remark: str) -> Check:
    return replace(check, reason=f"{check.reason} {remark}") if analysis.problem.proxied else check


def _optimality(analysis: Analysis, rounding: float) -> Check:
    claim, reference = guarantee.OPTIMALITY, analysis.reference
    if reference.least_violation > 0:
        return claim.not_applicable("The problem is infeasible, so it has no optimum.")
    if reference.unbounded_below:
        return claim.not_applicable("The objective improves for ever, so there is no optimum.")
    if analysis.proxy_fault:
        return claim.not_applicable(
            f"{analysis.proxy_fault} Only the feasibility half of the guarantee applies."
        )
    if reference.optimum is None:
        return claim.judged("inconclusive", "No optimum was found to compare with.")
    check = claim.compare(
        analysis.objective_gaps,
        analysis.objective_gap_bound,
        assuming=analysis.constants if analysis.certified else None,
        # The reference may itself be a little infeasible, which ℓ magnifies.
        rounding=(rounding + reference.optimum.max_violation)
        / max(float(analysis.guarantee.objective_share.min()), 1e-300),
    )
    remark = (
        "This half applies too, since no proxy was found below its constraint. "
        "p* is the best value that meets the proxies."
    )
    return _with_proxies(analysis, check, remark)


def _constant_step_checks(analysis: Analysis, rounding: float) -> list[Check]:
    claims = guarantee.SWAP_REGRET, guarantee.DRIFT
    if analysis.problem.count == 1:
        return [claim.not_applicable(_UNCONSTRAINED) for claim in claims]
    if analysis.drift_cap is None:
        reason = "It needs the swap-regret player with a constant step, on a bounded domain."
        return [claim.not_applicable(reason) for claim in claims]
    swap_regret = analysis.guarantee.regrets.swap
    checks = [
        guarantee.SWAP_REGRET.compare(swap_regret, analysis.swap_regret_bound, rounding=rounding),
        guarantee.DRIFT.compare(analysis.drifts, analysis.drift_cap, rounding=rounding),
    ]
    if analysis.problem.curvature.origin == "proved":
        return checks
    caveat = "It rests on the estimated range of the functions."
    return [replace(check, reason=f"{check.reason} {caveat}") for check in checks]


def _warm_start_checks(analysis: Analysis, rounding: float) -> list[Check]:
    claims, budgets = (tracking.ACCURACY, tracking.CALLS), analysis.play.budgets
    if not isinstance(analysis.match.theta_player, WarmStart):
        return [
            claim.not_applicable("It is a claim about the warm-started θ-player.")
            for claim in claims
        ]
    if not analysis.certified:
        reason = (
            f"In {np.isnan(budgets).sum():,} of {len(budgets):,} rounds the Lagrangian is not "
            "known to be PL, so θ took a fixed number of steps with no budget or certificate."
        )
        return [claim.not_applicable(reason) for claim in claims]
    constants, epsilon = analysis.constants, analysis.match.setup.epsilon
    return [
        tracking.ACCURACY.compare(
            analysis.theta_gaps, epsilon, assuming=constants, rounding=rounding
        ),
        tracking.check_calls(analysis.play.calls, analysis.counts["closed form"], constants),
    ]
