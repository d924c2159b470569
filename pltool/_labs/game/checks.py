"""The verdicts on a game."""

from dataclasses import replace

import numpy as np

from pltool._engine.core.text import format_point
from pltool._engine.game.analysis import Analysis
from pltool._engine.theory import guarantee, tracking
from pltool._engine.theory.check import Check, Claim, Symbols
from pltool._engine.theory.regret import regret_symbols
from pltool._labs.game.central_path import central_path_checks
from pltool._labs.game.equilibria import equilibrium_checks

_UNCONSTRAINED = "There are no constraints, so λ has nothing to choose."
_HALF = "Only the feasibility half of the guarantee applies."


def game_checks(analysis: Analysis) -> list[Check]:
    return [
        *central_path_checks(analysis),
        _feasibility(analysis),
        _optimality(analysis),
        *_constant_step_checks(analysis),
        *_certificate_checks(analysis),
        *equilibrium_checks(analysis),
    ]


def _feasibility(analysis: Analysis) -> Check:
    if analysis.problem.count == 1:
        return guarantee.FEASIBILITY.not_applicable(_UNCONSTRAINED)
    check = analysis.guarantee.check_feasibility(analysis.rounding)
    return _with_proxies(analysis, check, "This half applies to any proxy, since λ sees the truth.")


def _with_proxies(analysis: Analysis, check: Check, remark: str) -> Check:
    return replace(check, reason=f"{check.reason} {remark}") if analysis.problem.proxied else check


def _optimality(analysis: Analysis) -> Check:
    claim, reference = guarantee.OPTIMALITY, analysis.reference
    if analysis.references.proved in ("infeasible", "unbounded"):
        proved = analysis.references.proved
        return claim.not_applicable(f"The problem is {proved}, so it has no optimum.")
    if analysis.references.infeasible:
        return claim.not_applicable("No feasible point was found to compare with.")
    if reference.unbounded_below:
        return claim.not_applicable("The objective seems to improve for ever, with no optimum.")
    if (point := analysis.proxy_too_low_at) is not None:
        return claim.not_applicable(
            f"A proxy lies below its constraint at {format_point(point)}. {_HALF}"
        )
    if analysis.proxies_unmet:
        return claim.not_applicable(f"No point was found that meets the proxies. {_HALF}")
    if reference.optimum is None:
        return claim.judged("inconclusive", "No optimum was found to compare with.")
    check = claim.compare(
        analysis.objective_gaps,
        analysis.objective_gap_bound,
        {
            r"\mathbb{E}\,g_0": analysis.guarantee.expectations[:, 0],
            "p^*": reference.optimum.objective,
            "e": analysis.assured_regret,
            **analysis.guarantee.symbols,
        },
        assuming=analysis.constants if analysis.certified else None,
        rounding=analysis.objective_gap_rounding,
    )
    remark = (
        "This half applies too, since no proxy was found below its constraint. "
        "p* is the best value that meets the proxies."
    )
    return _with_proxies(analysis, check, remark)


def _constant_step_checks(analysis: Analysis) -> list[Check]:
    claims = guarantee.SWAP_REGRET, guarantee.DRIFT
    if analysis.problem.count == 1:
        return [claim.not_applicable(_UNCONSTRAINED) for claim in claims]
    if analysis.lambda_step is None or analysis.drift_cap is None:
        reason = "It needs the swap-regret player with a constant step, on a bounded domain."
        unmet = Claim.about_another if analysis.lambda_step is None else Claim.not_applicable
        return [unmet(claim, reason) for claim in claims]
    swap_regret, spread = analysis.guarantee.regrets.swap, analysis.problem.spread
    settings = regret_symbols(
        analysis.problem.count, analysis.lambda_step, spread.payoff, analysis.rounds
    )
    drift: Symbols = {
        "W": spread.seen,
        r"\|\lambda_t - \lambda_{t-1}\|_1": analysis.history.weight_changes,
        r"\eta": analysis.lambda_step,
        r"\omega": spread.payoff,
    }
    checks = [
        guarantee.SWAP_REGRET.compare(
            swap_regret,
            analysis.constant_step_bound,
            {r"\rho": swap_regret, **settings},
            rounding=analysis.rounding,
        ),
        guarantee.DRIFT.compare(
            analysis.drifts, analysis.drift_cap, drift, rounding=analysis.rounding
        ),
    ]
    if spread.proved:
        return checks
    caveat = "It rests on the estimated range of the functions."
    return [replace(check, reason=f"{check.reason} {caveat}") for check in checks]


def _certificate_checks(analysis: Analysis) -> list[Check]:
    claims, budgets = (tracking.ACCURACY, tracking.CALLS), analysis.history.budgets
    if not analysis.game.theta_player.certifies:
        return [
            claim.about_another("It is a claim about the warm-started θ-player.")
            for claim in claims
        ]
    if not analysis.certified:
        reason = (
            f"In {np.isnan(budgets).sum():,} of {len(budgets):,} rounds the Lagrangian is not "
            "known to be PL, so θ took a fixed number of steps with no budget or certificate."
        )
        return [claim.not_applicable(reason) for claim in claims]
    constants, epsilon = analysis.constants, analysis.game.setup.epsilon
    bound = analysis.call_bound
    return [
        tracking.check_accuracy(analysis.theta_gaps, epsilon, constants, analysis.rounding),
        tracking.CALLS.about_another("The θ-player promises no bound on its calls.")
        if bound is None
        else tracking.check_calls(analysis.history.calls, bound, constants),
    ]
