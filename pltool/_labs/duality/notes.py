"""The working, as a homework solution sets it out."""

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.duality.findings import Findings
from pltool._engine.duality.primal import KktPoint
from pltool._labs.common.lab import Note
from pltool._labs.common.proof import multipliers_sentence
from pltool._labs.common.prose import literal, math, table
from pltool._labs.common.statement import goal_markdown
from pltool._labs.duality.words import Words
from pltool._scene import format_number
from pltool._scene.text import label_of

_REASONS = {
    "weak duality": "by weak duality",
    "curvature": "since affine constraints cannot offset the objective's curvature",
    "growth": "since along some path the objective outgrows every constraint",
    "slater": "by convexity and Slater's condition",
    "bounded": "since the problem is convex and its optima are bounded",
    "saddle": "since q meets p\\* there",
    "mixture": "since a mixture of points matches it",
    "search": "by interval arithmetic",
}
_UNPROVED = "**not proved**: found by search"


def duality_notes(found: Findings) -> list[Note]:
    words = Words(found)
    if not found.links:
        return [Note("The problem", f"{goal_markdown(found.problem)}.")]
    notes = [Note("The problem", _problem(words))]
    if found.kkt:
        notes.append(Note("The KKT conditions", _kkt(words, found.kkt)))
    if found.others:
        notes.append(Note("KKT points that are not optimal", _others(words)))
    return [*notes, Note("The dual", _dual(words)), Note("Slater's condition", _slater(words))]


def _number(value: float) -> str:
    return "none" if np.isnan(value) else format_number(value, 6)


def _problem(words: Words) -> str:
    found, kkt = words.found, words.found.kkt
    columns = {
        "": [words.symbol("g", link) for link in found.links],
        "Subject to": [math(link.latex) for link in found.links],
    }
    meanings = {
        False: "An inequality's g is its smaller side less its larger, so that g ≤ 0.",
        True: "An equality's g is its left side less its right.",
    }
    parts = ["The objective is f.", *dict.fromkeys(meanings[e.equality] for e in found.links)]
    if kkt:
        columns["At the optimum"] = [
            "binds" if active else f"slack by {format_number(-value, 6)}"
            for active, value in zip(kkt.active, kkt.values, strict=True)
        ]
    if kkt and kkt.stationary:
        columns["Multiplier"] = ["" if np.isnan(at) else _number(at) for at in kkt.multipliers]
        columns["Price"] = [_number(found.price(link)) for link in found.links]
        parts.append("A price is the rate at which the optimum changes as the right side rises.")
        if not kkt.unique:
            parts.append(
                "Other multipliers serve too, as at a kink or where the binding constraints' "
                "gradients are dependent, so lowering a right side may have another rate than "
                "raising it."
            )
    rows = table(list(columns), zip(*columns.values(), strict=True))
    if parameters := found.parameters.items():
        settings = (f"{label_of(name)} = {format_number(at, 6)}" for name, at in parameters)
        parts.insert(0, literal(f"Here {', '.join(settings)}."))
    return f"{goal_markdown(found.problem)}.\n\n{rows}\n\n{' '.join(parts)}"


def _kkt(words: Words, kkt: KktPoint) -> str:
    found, plus = words.found, words.either("+", "-")
    levels = np.where(kkt.active, 0, kkt.values)
    inequalities = [index for index, link in enumerate(found.links) if not link.equality]

    def listed(letter: str, values: Array, places: list[int]) -> str:
        names = (words.symbol(letter, found.links[index]) for index in places)
        pairs = zip(names, values[places], strict=True)
        return ", ".join(f"{name} = {format_number(at)}" for name, at in pairs if at == at)

    senses = dict.fromkeys("=" if link.equality else r"\le" for link in found.links)
    feasible = " or ".join(f"$g_i {sense} 0$" for sense in senses)
    rows = [
        ("✓", f"Feasibility: {feasible}", listed("g", levels, list(range(len(levels))))),
        (
            "✓" if kkt.stationary else "✗",
            rf"Stationarity: $\nabla f {plus} \sum \lambda_i \nabla g_i = 0$",
            _stationarity(words, kkt),
        ),
    ]
    if kkt.stationary and inequalities:
        products = ", ".join(
            f"{format_number(kkt.multipliers[index])} × {_bracketed(levels[index])}"
            for index in inequalities
            if not np.isnan(kkt.multipliers[index])
        )
        rows += [
            ("✓", r"Signs: $\lambda_i \ge 0$", listed("λ", kkt.multipliers, inequalities)),
            ("✓", r"Complementary slackness: $\lambda_i g_i = 0$", products),
        ]
    if not kkt.stationary and found.missing:
        verdict = literal(multipliers_sentence(found.problem, found.missing))
    elif not kkt.stationary:
        verdict = (
            "No multipliers were found. An optimum need not have any where a formula has no "
            "gradient, or where the binding constraints' gradients are dependent."
        )
    elif found.convex:
        verdict = "The problem is convex, so any point that meets them all is optimal."
    elif found.gap == 0 and found.dual.proved:
        verdict = (
            "Without convexity other points may meet them too. This one also "
            f"{words.either('minimizes', 'maximizes')} L, which makes it optimal."
        )
    else:
        verdict = "Without convexity these conditions do not suffice: other points may meet them."
    if kkt.stationary and len(inequalities) < len(found.links):
        verdict += " An equality always binds, and its multiplier may have either sign."
    header = "", f"At {literal(words.point(kkt.point))}", ""
    return f"{table(header, rows)}\n\n{verdict}"


def _others(words: Words) -> str:
    rows = [
        (literal(words.point(kkt.point)), words.value(value), words.kkt_multipliers(kkt))
        for kkt, value in words.found.others
    ]
    return (
        f"{table(('Point', 'f', 'Multipliers'), rows)}\n\nLocal searches ended at these, and "
        "there may be more. Without convexity, the conditions do not make a point optimal."
    )


def _bracketed(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


def _vector(vector: Array) -> str:
    clean = np.where(np.abs(vector) < max(1e-7 * np.abs(vector).max(), 1e-12), 0, vector)
    return f"({', '.join(map(format_number, clean))})"


def _stationarity(words: Words, kkt: KktPoint) -> str:
    if np.isnan(kkt.residual):
        return (
            "A formula has a kink here. The point minimizes the Lagrangian, so it holds for some "
            "subgradients."
        )
    gradient = kkt.gradient if kkt.multipliers.any() or kkt.domain_binds else 0 * kkt.gradient
    if not kkt.stationary:
        normals = [
            f"{words.symbol('∇g', link)} = {_vector(kkt.normals[index])}"
            for index, link in enumerate(words.found.links)
            if kkt.active[index]
        ]
        against = " and ".join(normals) or "any binding constraint"
        return f"∇f = {_vector(words.sign * kkt.gradient)} cannot be balanced by {against}."
    terms = [_vector(words.sign * gradient)] + [
        f"{'+' if words.sign * weight > 0 else '−'} {format_number(abs(weight))} {_vector(normal)}"
        for weight, normal in zip(kkt.multipliers, kkt.normals, strict=True)
        if weight
    ]
    return " ".join(terms) + (
        ", which the domain's edge holds back" if kkt.domain_binds else " = 0"
    )


def _dual(words: Words) -> str:
    found = words.found
    primal, dual, held = found.primal, found.dual, found.held
    plus, extreme = words.either("+", "-"), words.either("inf", "sup")
    parts = [
        rf"The Lagrangian is $L = f {plus} \sum \lambda_i g_i$, and the dual function is "
        rf"$q(\lambda) = \{extreme} L$."
    ]
    if kept := [math(link.latex) for link in found.links if link not in found.priced]:
        parts[0] += f" It is taken over {', '.join(kept)}, so L has no term for a sign."
    where = "" if held.point is None else f", from {literal(words.point(held.point))}"
    rows = [
        (
            f"q at {words.multipliers(held.multipliers)}",
            words.value(held.value) + where,
            "proved" if held.proved else _UNPROVED,
        ),
        (
            "Its best value d\\*",
            words.value(dual.value)
            + (", not attained" if dual.multipliers is None and np.isfinite(dual.value) else ""),
            f"proved, {_REASONS[dual.reason]}" if dual.proved else _UNPROVED,
        ),
        ("The optimum p\\*", words.value(primal.value), "proved" if primal.proved else _UNPROVED),
        (
            "The gap",
            format_number(found.gap, 6),
            "proved" if primal.proved and dual.proved else "**not proved**",
        ),
    ]
    parts.append(table(("", "Value", ""), rows))
    if dual.mixture and found.gap > 0:
        shares = zip(dual.mixture.weights, dual.mixture.points, strict=True)
        mixed = "; ".join(
            f"{format_number(share, 3)} on {literal(words.point(at))}" for share, at in shares
        )
        parts.append(
            f"d\\* is the value of the best mixture, which meets the constraints on average: "
            f"{mixed}. That is what the game looks for, and it beats every point by the gap."
        )
    parts.append("“Proved” means to six digits. The curves come from searches, and are not proved.")
    return "\n\n".join(parts)


def _slater(words: Words) -> str:
    found, slater = words.found, words.found.slater
    if slater.holds is None:
        text = (
            "**It is undecided.** No point was found that meets the curved constraints with room "
            "to spare."
        )
    elif not slater.holds and found.primal.value == np.inf:
        text = "**It fails:** no point is feasible."
    elif not slater.holds:
        text = "**It fails:** no feasible point meets the curved constraints with room to spare."
    elif slater.point is not None:
        text = (
            f"**It holds:** {literal(words.point(slater.point))} is feasible, and meets every "
            "curved inequality with room to spare."
        )
    elif slater.affine:
        text = "**It holds:** the constraints are affine, so any feasible point will do."
    else:
        text = "**It does not apply:** an equality is not affine."
    if found.convex is None:
        return f"{text} The problem is not known to be convex, so nothing follows about the gap."
    if not found.convex:
        return f"{text} The problem is not convex, so nothing follows about the gap."
    if slater.holds:
        return f"{text} The problem is convex, so there is no gap, and a finite d\\* is attained."
    return f"{text} The problem is convex, but without this condition multipliers may not exist."
