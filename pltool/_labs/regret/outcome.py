"""The verdicts and outputs of a regret experiment."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from pltool._engine.experts.learners import Learner, check_regrets
from pltool._labs.common.lab import Note, Outcome, Report, columns
from pltool._labs.common.prose import table
from pltool._labs.regret.scene import STOCK_NAMES, TITLES, regret_scene
from pltool._scene import Scene, format_number
from pltool._scene.marks import Numbers

_STORY = (
    "In each round an investor divides one unit among the stocks, and then sees what each paid. "
    "Looking back, they can regret three things, each counted per round.\n\n"
    "- **External:** “I should have held one stock all along.”\n"
    "- **Internal:** “Whenever I bought A, I should have bought B.”\n"
    "- **Swap:** the same for every stock at once, each with its own replacement.\n\n"
    "$S_{ij}$ is what the money held in stock $j$ would have earned per round in stock $i$. In "
    "the matrix, column $j$ and row $i$ hold $S_{ij} - S_{jj}$: the gain from moving $j$'s "
    "money to $i$. The ringed entries are the best swap, and add up to the swap regret."
)


@dataclass(frozen=True)
class RegretOutcome(Outcome):
    report: Report
    learners: tuple[Learner, Learner]

    def trace(self) -> dict[str, Numbers]:
        payoffs = self.learners[0].regrets.payoffs
        trace = {"round": np.arange(1, len(payoffs) + 1), **columns("payoff", payoffs)}
        for each in self.learners:
            trace |= columns(f"{each.key}_weight", each.regrets.weights)
            trace |= {f"{each.key}_{name}": series for name, series in each.series.items()}
        return trace

    def details(self) -> dict[str, Any]:
        players = {
            each.key: {
                "step": each.step,
                "earnings": each.earnings[-1],
                **{name: series[-1] for name, series in each.series.items()},
                "bound": None if each.bound is None else each.bound[-1],
                "best_swap": _best_swap(each),
            }
            for each in self.learners
        }
        return {"players": players}

    def scene(self, experiment: Any) -> Scene:
        return regret_scene(*self.learners)

    def notes(self) -> list[Note]:
        def row(title: str, value: Any) -> list[str]:
            return [title, *(value(each) for each in self.learners)]

        rows = [
            row("Step η", _step),
            row("Earnings", lambda each: format_number(each.earnings[-1])),
            *(
                row(
                    f"{name.capitalize()} regret",
                    lambda each, name=name: format_number(each.series[name][-1], 3),
                )
                for name in ("external", "internal", "swap")
            ),
            row(
                "Best swap",
                lambda each: ", ".join(map(" → ".join, _best_swap(each).items())) or "none",
            ),
        ]
        header = ["", *(TITLES[each.key] for each in self.learners)]
        return [Note("Three kinds of regret", _STORY), Note("Final figures", table(header, rows))]


def _step(learner: Learner) -> str:
    if learner.step is None:
        return "none"
    return format_number(learner.step, 3) + ("/√t" if learner.key == "online_gradient" else "")


def _best_swap(learner: Learner) -> dict[str, str]:
    matrix = learner.regrets.matrices[-1]
    return {
        STOCK_NAMES[held]: STOCK_NAMES[better]
        for held, better in enumerate(matrix.argmax(axis=0))
        if matrix[better, held] > 0
    }


def regret_outcome(first: Learner, second: Learner) -> RegretOutcome:
    message = " ".join(
        f"{TITLES[each.key]} ends with external regret "
        f"{format_number(each.regrets.external[-1], 3)} and swap regret "
        f"{format_number(each.regrets.swap[-1], 3)}."
        for each in (first, second)
    )
    return RegretOutcome(
        Report("completed", message, checks=check_regrets((first, second))), (first, second)
    )
