"""The verdicts on how near a game came to an equilibrium."""

from pltool._engine.game.analysis import Analysis
from pltool._engine.theory import equilibrium
from pltool._engine.theory.check import Check, Claim, Symbols
from pltool._engine.theory.equilibrium import Saddle
from pltool._scene import format_number


def equilibrium_checks(analysis: Analysis) -> list[Check]:
    correlated = _correlated(analysis)
    if (saddle := analysis.saddle) is None:
        claims = equilibrium.NASH_GAP, equilibrium.NEAR_OPTIMALITY, equilibrium.NEAR_FEASIBILITY
        reason = "It is a claim about the λ-players that ascend, with constraints and no proxies."
        unmet = (
            Claim.not_applicable if analysis.game.lambda_player.zero_sum else Claim.about_another
        )
        return [correlated, *(unmet(claim, reason) for claim in claims)]
    rounding = analysis.rounding * (1 + saddle.radius)
    checks = _nash_gap, _near_optimality, _near_feasibility
    return [correlated, *(check(analysis, saddle, rounding) for check in checks)]


def _correlated(analysis: Analysis) -> Check:
    claim, rounding = equilibrium.CORRELATED, analysis.rounding
    if analysis.problem.count == 1:
        return claim.not_applicable("There are no constraints, so there is only one player.")
    theta, swap = analysis.theta_regret, analysis.guarantee.regrets.swap
    measured = f"(e, ρ) ended at ({format_number(theta[-1], 3)}, {format_number(swap[-1], 3)})."
    theta_bound, swap_bound = analysis.promised_theta_regret, analysis.promised_swap_regret
    if theta_bound is None or swap_bound is None:
        player = "θ" if theta_bound is None else "λ"
        return claim.not_applicable(f"{measured} The {player}-player promises no bound here.")
    assuming = analysis.constants if analysis.certified else None
    values: Symbols = {"e": theta, r"\bar e": theta_bound, r"\rho": swap, r"\bar\rho": swap_bound}
    parts = {
        "e": claim.compare(theta, theta_bound, values, assuming=assuming, rounding=rounding),
        "ρ": claim.compare(swap, swap_bound, values, rounding=rounding),
    }
    if parts["e"].verdict == "violated" and not analysis.certified:
        measured += " An assumption fails: the best response missed the lowest point."
    for name, check in sorted(parts.items(), key=lambda part: part[1].verdict != "violated"):
        if check.verdict != "holds":
            return claim.judged(
                check.verdict, f"{measured} For {name}: {check.reason}", check.values
            )
    promised = f"({format_number(theta_bound[-1], 3)}, {format_number(swap_bound[-1], 3)})"
    return claim.judged(
        "holds", f"{measured} The players promise at most {promised}.", values, at=-1
    )


def _nash_gap(analysis: Analysis, saddle: Saddle, rounding: float) -> Check:
    if (steps := analysis.game.lambda_player.ascent_steps(analysis.game.setup)) is None:
        return equilibrium.NASH_GAP.about_another(
            f"The gap ended at {format_number(saddle.gap[-1], 3)}. The bound is that of plain "
            "ascent."
        )
    return saddle.check_gap(steps, rounding)


def _near_optimality(analysis: Analysis, saddle: Saddle, rounding: float) -> Check:
    claim, optimum = equilibrium.NEAR_OPTIMALITY, analysis.reference.optimum
    if optimum is None:
        return claim.not_applicable("No optimum was found to compare with.")
    rounding += saddle.radius * optimum.max_violation
    mean, best = saddle.expectations[:, 0], optimum.objective
    values: Symbols = {r"\mathbb{E}\,g_0": mean, "p^*": best, r"\varepsilon": saddle.gap}
    return claim.compare(mean - best, saddle.gap, values, rounding=rounding)


def _near_feasibility(analysis: Analysis, saddle: Saddle, rounding: float) -> Check:
    claim = equilibrium.NEAR_FEASIBILITY
    if analysis.at_radius:
        return claim.not_applicable(
            "λ is pressed against its radius, so R − ‖mean λ‖₁ tends to 0 and the bound says "
            f"nothing. R = {format_number(saddle.radius)} must exceed the sum of the optimal "
            "multipliers."
        )
    rounding /= min(saddle.radius, 1) or 1  # the bound divides the gap, and so its error, by R
    values: Symbols = {
        r"\mathbb{E}\,g_i": saddle.expectations[:, 1:].max(axis=1),
        r"\varepsilon": saddle.gap,
        "R": saddle.radius,
        r"\|\bar\lambda\|_1": saddle.multiplier_sum,
    }
    return claim.compare(saddle.violation, saddle.violation_bound, values, rounding=rounding)
