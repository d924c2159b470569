"""Undoing a descent that leaves the constraints behind, as it can while the penalty is weak.

A quadratic penalty cannot hold an objective that falls faster, such as −xyz, except near the
feasible set. The objective may also pull θ to where a violated constraint is level, as xyz = 1 is
at 0, and no penalty pushes. Either way θ goes back, and asks for a larger penalty.
"""

import numpy as np

from pltool._engine.core.arrays import Array, norm
from pltool._engine.core.ending import HUGE
from pltool._engine.game.protocol import GameSetup, Lagrangian, Retreat, SearchMove
from pltool._engine.game.theta_players.descent import Descent

_GROWN, _FAR = 3.0, 100.0
_STRAY = 0.05
_LEVEL = 1e-3
_MOST_RETREATS = 10


class GuardedDescent:
    def __init__(self, setup: GameSetup, steps: int, start: Array | None = None) -> None:
        self._setup, self._steps, self._descent = setup, steps, Descent(setup, steps)
        self._problem, self._values = setup.problem, setup.problem.functions.proxy_values
        self._origin = self._safe = setup.problem.start if start is None else start
        """Where θ began or last settled, and the last point since then before it strayed."""
        self._unchecked: list[Array] = []
        self._strayed = False
        self._retreats = 0
        self._escaped_penalty: Array | float = 0.0

    def __call__(self, point: Array, lagrangian: Lagrangian) -> SearchMove:
        move, penalty = self._descent(point, lagrangian), lagrangian.lambda_move.penalty
        end, settled = move.path[-1], move.units is not None
        if (settled and end is self._origin) or penalty is None:
            return move
        # Another try is of no use unless the λ-player has answered the last.
        if self._retreats == _MOST_RETREATS or not np.any(penalty > self._escaped_penalty):
            return move
        self._unchecked += move.path[1:]
        if move.units is not None and (back := self._before_trap(end, move.units)) is not None:
            return self._retreat(point, back, penalty)
        if self._has_escaped(end, settled):
            return self._retreat(point, self._safe, penalty)
        if settled:
            self._origin = end
            self._begin_at(end)
        return move

    def _begin_at(self, point: Array) -> None:
        self._safe, self._unchecked, self._strayed = point, [], False

    def _retreat(self, point: Array, back: Array, penalty: Array) -> Retreat:
        self._begin_at(back)
        self._descent = Descent(self._setup, self._steps)
        self._retreats, self._escaped_penalty = self._retreats + 1, penalty
        return Retreat([point, back], sizes=self._problem.units(back))

    def _before_trap(self, point: Array, units: Array) -> Array | None:
        """If a violated constraint is level here, an earlier point that did clearly better."""
        violations = self._values(point)[1:]
        if not np.any(level := units[1:] < _LEVEL * violations):
            return None
        trail = [self._origin, self._safe, *self._unchecked]
        shares = [np.abs(self._values(each)[1:] / violations)[level].max() for each in trail]
        return trail[int(np.argmin(shares))] if min(shares) < 0.9 else None

    def _has_escaped(self, point: Array, settled: bool) -> bool:
        # A descent also comes to rest where the values overflow.
        if settled and np.abs(self._values(point)).max() < HUGE:
            return False
        if self._growth(point) < _GROWN:
            return False
        for each in self._unchecked:
            self._strayed = self._strayed or not self._is_near(each)
            self._safe = self._safe if self._strayed else each
        self._unchecked, values = [], self._values(point)
        if not self._strayed or values[0] >= self._values(self._safe)[0]:
            return False
        # Far out, a violation may fade without ever ending, as along an asymptote.
        far_outside = self._growth(point) > _FAR and bool(np.any(values[1:] > 0))
        return far_outside or not self._is_near(point)

    def _growth(self, point: Array) -> float:
        return float(norm(point) / (1 + norm(self._safe)))

    def _is_near(self, point: Array) -> bool:
        at_origin = np.maximum(self._values(self._origin), 0)
        allowed = 2 * at_origin + _STRAY * self._problem.units(point)
        return bool(np.all((self._values(point) <= allowed)[1:]))
