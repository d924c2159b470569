"""What a player declares: its needs, and its guarantees. By default it has none of either."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, ClassVar

from pltool._engine.core.arrays import Array
from pltool._engine.core.errors import FieldError
from pltool._engine.core.pseudocode import Statement
from pltool._engine.game.protocol import GameSetup, LambdaState, Respond
from pltool._engine.game.pseudocode import LambdaCode, measuring, next_multipliers
from pltool._engine.theory.budget import CallBound

if TYPE_CHECKING:
    from pltool._engine.game.loop import GameHistory


class Player(ABC):
    """Its fields are settings. What changes during a run lives in what `begin` returns."""

    title: ClassVar[str]
    stays_inside: ClassVar[bool] = False
    """Whether it keeps θ strictly feasible, which takes both players."""

    @property
    @abstractmethod
    def kind(self) -> str: ...

    def settings(self) -> dict[str, Any]:
        return vars(self)


class LambdaPlayer(Player):
    zero_sum: ClassVar[bool] = False
    """Whether it plays classical multipliers, to maximize g_0 + Σ λ_i g_i."""
    penalizes: ClassVar[bool] = False
    """Whether its moves add a penalty to the Lagrangian."""
    looks_ahead: ClassVar[bool] = False
    """Whether both players make a trial move before each real one."""
    remedy: ClassVar[str] = ""
    """What to tell a user whose run has not converged, if the rule itself is the cause."""

    @abstractmethod
    def begin(self, setup: GameSetup) -> LambdaState: ...

    def pseudocode(self, setup: GameSetup, history: "GameHistory") -> LambdaCode:
        """Its rule, as shown beside the picture. By default, only what is true of any rule."""
        update = Statement(
            f"λ ← {self.name}(g)",
            "The player is sent the constraints' values, and answers with the next multipliers.",
            next_multipliers(history),
            "λ",
        )
        return LambdaCode(measuring(history), [update])

    @property
    def name(self) -> str:
        return self.kind.replace("_", " ")

    @property
    def largest_sum(self) -> float | None:
        """R, if it keeps ‖λ‖₁ ≤ R."""
        return None

    @property
    def requested_drift(self) -> float | None:
        """The cap on C_t that it was asked to keep."""
        return None

    def check(self, setup: GameSetup, rival: "ThetaPlayer") -> None:
        """Raise a `FieldError` if it cannot play this game."""

    def constant_step(self, setup: GameSetup) -> float | None:
        """η, if it plays Algorithm 1."""
        return None

    def drift_cap(self, setup: GameSetup) -> float | None:
        """The most that one move changes the Lagrangian."""
        return None

    def swap_regret_bound(self, setup: GameSetup, weights: Array, values: Array) -> Array | None:
        """After each of these rounds."""
        return None

    def ascent_steps(self, setup: GameSetup) -> Array | None:
        """Its step for each constraint, if it is plain projected ascent and has that regret."""
        return None


class ThetaPlayer(Player):
    takes_one_step: ClassVar[bool] = False
    """Whether a move is one gradient step, which it can take from a gradient found ahead."""
    searches: ClassVar[bool] = False
    """Whether it finds its own steps, and so may go all the way to a minimum in one round."""
    minimizes_globally: ClassVar[bool] = False
    prefers_penalty: ClassVar[bool] = False
    """Whether, named alone, it should meet an augmented Lagrangian."""
    certifies: ClassVar[bool] = False
    """Whether it ends a round within ε of the minimum, given a Lagrangian that is PL."""

    @abstractmethod
    def begin(self, setup: GameSetup) -> Respond: ...

    def pseudocode(self, setup: GameSetup, history: "GameHistory") -> list[Statement]:
        """Its rule, which ends by setting θ. By default, only what is true of any rule."""
        meaning = "The player may ask for values and gradients of L, and answers with a point."
        return [Statement(f"θ ← {self.name}(L)", meaning, sets="θ")]

    @property
    def name(self) -> str:
        return self.title.lower()

    @property
    def constant_step(self) -> float | None:
        """η, if it is plain gradient descent, which diverges past 2/β."""
        return None

    def check(self, setup: GameSetup, rival: LambdaPlayer) -> None:
        """Raise a `FieldError` if it cannot play this game."""

    def call_bound(self, setup: GameSetup, weights: Array, drift: float) -> CallBound | None:
        """On its gradient calls in each of these rounds, if no C_t exceeds `drift`."""
        return None

    def _require_bounded(self, setup: GameSetup) -> None:
        if not setup.problem.bounded:
            raise FieldError(
                "theta_player",
                f"{self.kind} needs a bounded domain. Choose a box or a ball, or backtracking.",
            )
