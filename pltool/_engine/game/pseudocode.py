"""The statements that several players share. Each player declares its own rule with them."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pltool._engine.core.arrays import Array
from pltool._engine.core.pseudocode import Readings, Statement, following
from pltool._engine.game.protocol import payoffs

if TYPE_CHECKING:  # the loop imports the players, which import this
    from pltool._engine.game.loop import GameHistory

PENALTY = {"c": "The penalty c says how steeply a violation is charged. Each constraint has one."}
BARRIER = {"t": "t weighs the objective against the barrier. The larger it is, the lower the wall."}


class LambdaCode(NamedTuple):
    """The λ-player's part of a round."""

    observing: Statement
    updating: list[Statement]
    choosing: Statement | None = None
    """If λ is not itself the player's state, this makes it."""


def multipliers_of(history: "GameHistory") -> Array:
    """As the player holds them: on the simplex, or classical and without λ₀ = 1."""
    weights = history.lambda_moves.weights
    return weights[:, 1:] if _is_classical(history) else weights


def _is_classical(history: "GameHistory") -> bool:
    return bool(np.all(history.lambda_moves.weights[:, 0] == 1))


def next_multipliers(history: "GameHistory") -> Readings:
    return {"λ = {}": following(multipliers_of(history))}


def collapsed(values: Array) -> Array:
    """One column, if all constraints have the same."""
    return values[..., :1] if np.all(values == values[..., :1]) else values


def measuring(history: "GameHistory") -> Statement:
    return Statement(
        f"g ← {_listed(history)}",
        "Each constraint is measured at θ. A positive value is a violation, and a negative one is "
        "room to spare.",
        {"g = {}": history.values[:, 1:]},
        sets="Δ",
    )


def paying(history: "GameHistory") -> Statement:
    return Statement(
        f"Δ ← {_listed(history, '0')}",
        "Each constraint pays λ its value at θ, so violated ones pay most. The objective pays "
        "nothing.",
        {"Δ = {}": payoffs(history.values[:, 1:])},
        sets="Δ",
    )


def _listed(history: "GameHistory", *first: str) -> str:
    count = history.values.shape[1] - 1
    names = [*first, *(["g₁(θ)", "g₂(θ)"][:count] if count <= 2 else ["g₁(θ)", "…", "gₘ(θ)"])]
    return f"({', '.join(names)})" if len(names) > 1 else "".join(names)


def forming_loss(history: "GameHistory", proxied: bool, shows_weights: bool) -> Statement:
    """What `LambdaMove.loss` computes, or the barrier's loss."""
    moves, g = history.lambda_moves, "g̃ᵢ" if proxied else "gᵢ"
    weights = {"λ = {}": multipliers_of(history)} if shows_weights else {}
    if history.barriers is not None:
        return Statement(
            "L ← g₀ − Σ ln(−gᵢ)/t",
            "θ's loss is the objective plus a wall that rises without limit at the boundary.",
            {"t = {}": 1 / history.barriers},
            "L",
            BARRIER | {"L": "Here L is the objective plus the barrier, which θ minimizes."},
        )
    if history.values.shape[1] == 1:
        return Statement("L ← g₀", "With no constraint, θ's loss is the objective.", sets="L")
    if moves.penalty is not None:
        return Statement(
            "L ← g₀ + Σ (max(0, λᵢ + c·gᵢ)² − λᵢ²)/(2c)"
            if shows_weights
            else "L ← g₀ + (c/2) Σ max(0, gᵢ)²",
            "θ's loss is the objective plus a charge that grows with the square of each violation.",
            {**weights, "c = {}": collapsed(moves.penalty)},
            "L",
            PENALTY | {"L": "Here L is the objective plus the penalty, which θ minimizes."},
        )
    parts = "the constraints' proxies" if proxied else "the constraints"
    return Statement(
        f"L ← {'' if _is_classical(history) else 'λ₀'}g₀ + Σ λᵢ{g}",
        f"The weights λ blend the objective and {parts} into one function for θ to descend.",
        weights,
        "L",
        {"g̃": "A proxy is the smooth stand-in that θ sees in place of a constraint."},
    )
