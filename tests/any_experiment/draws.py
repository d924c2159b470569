"""Experiments drawn from the schema, so that a new key or kind is tried without a change here."""

import math
import random

from pltool._engine.core.errors import FieldError
from pltool._experiment.schema import keys_of
from pltool._experiment.validation import validate
from pltool._labs import LABS

# These keys only repeat work, so they are always set, and small.
COUNTS = {"rounds": 12, "steps": 12, "runs": 40}
# A file's name stays out of links on purpose.
NOT_DRAWN = ("kind", "lab", "version", "file")
WILDNESS = (0, 0, 0.05, 0.15, 0.5)

NONSENSE = (math.nan, math.inf, -1, 0, 1e300, 10**30, "", "1,5", "<b>", True, [], [[1]], {"a": 1})
FUNCTIONS = (
    *("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "log", "log2"),
    *("sqrt", "abs", "sign", "step", "sigmoid", "softplus"),
)
COLUMNS = ("sex", "age", "age:30", "age:30,50", "credit", "housing", "purpose", "race", "income")
WORDS = {"label": COLUMNS, "groups": COLUMNS, "drop": COLUMNS, "positive": ("good", "bad", ">=30")}


def draw(lab, seed):
    dice = _Dice(f"{lab} {seed}")
    data = {"lab": lab, **dice.table(LABS[lab])}
    # Keys drawn apart often clash. Most users would then take out the one that the refusal names.
    while dice.random() < 0.8 and (blamed := _blamed(data)) in data.keys() - COUNTS.keys():
        del data[blamed]
    return data


def _blamed(data):
    try:
        validate(data)
    except FieldError as error:
        return error.field.partition(".")[0]
    except Exception:  # the test meets it again, and reports it
        pass
    return None


class _Dice(random.Random):
    def __init__(self, seed):
        super().__init__(seed)
        self.wildness = self.choice(WILDNESS)
        self.dimension = self.choice((2,) * 14 + (1, 1, 3, 3, 5, 20))

    def wild(self, share=1.0):
        return self.random() < share * self.wildness

    def table(self, cls):
        table = {"kind": cls.kind} if hasattr(cls, "kind") else {}
        for name, key in keys_of(cls).items():
            if name in COUNTS:
                table[name] = self.randint(1, COUNTS[name])
            elif name not in NOT_DRAWN and self.random() < self.odds(key):
                table[name] = self.choice(NONSENSE) if self.wild(0.02) else self.value(key)
        return table

    def odds(self, key):
        """Keys that seldom go with the others are mostly left out, or most draws would not run."""
        if key.name in ("axes", "given", "proxies", "scale_against", "label", "positive"):
            return 0.12
        if key.name == "optimum" or key.name.startswith("center_"):
            return 0.15
        if key.name in ("theta_player", "shapes"):
            return 0.4
        return 0.9 if key.holds_tables or key.types == (str,) or self.is_point(key) else 0.55

    def is_point(self, key):
        return key.is_list and key.types == (float,)

    def value(self, key):
        if self.is_point(key):
            planar = key.name in ("at", "optimum") or key.name.startswith("center_")
            size = self.randint(0, 21) if self.wild(0.05) else 2 if planar else self.dimension
            sign = {"lower": -1, "upper": 1}.get(key.name) if self.random() < 0.9 else None
            point = [self.coordinate() for _ in range(size)]
            return [sign * abs(each) for each in point] if sign else point
        if key.name == "axes":
            return self.sample(range(1, max(self.dimension, 2) + 1), 2)
        if not key.is_list:
            return self.item(key)
        size = self.randint(3, 6) if key.name == "corners" else self.choice((1, 1, 2, 2, 3))
        if self.wild(0.2):
            size = self.choice((0, min(key.limits.get("max_length", 4), 24)))
        return [self.item(key) for _ in range(size)]

    def item(self, key):
        kind = key.types[0]
        if key.holds_tables:
            return self.table(self.choices(key.types, list(map(self.share, key.types)))[0])
        if key.words:
            return self.choice(key.words)
        if kind is bool:
            return self.random() < 0.5
        if kind is str:
            return self.text(key.name)
        if kind in (int, float):
            number = self.number(key)
            return round(number) if kind is int else number
        return [self.coordinate() for _ in range(3)]  # a row of payoffs

    def share(self, cls):
        needing_a_table = dict.fromkeys(("upload", "table_least_squares", "table_logistic"), 0.1)
        return {"typed": 3, "adult": 0.02, **needing_a_table}.get(getattr(cls, "kind", ""), 1)

    def number(self, key):
        least, most = key.limits.get("ge", key.limits.get("gt")), key.limits["le"]
        if not self.wild():
            return self.between(*(key.control.slider or (least, min(most, 1000))))
        edge = least if "ge" in key.limits else math.nextafter(least, math.inf)
        return self.choice((edge, most, *(self.between(edge or 1e-15, most) for _ in range(2))))

    def between(self, low, high):
        if low <= 0:
            return self.uniform(low, high)
        return min(max(math.exp(self.uniform(math.log(low), math.log(high))), low), high)

    def coordinate(self):
        if self.wild(0.6):
            size = self.choice((0, 1e-300, 1e9, self.between(1e-12, 1e9), self.between(1e-3, 1e3)))
            return self.choice((-1, 1)) * size
        return round(self.uniform(-4, 4), self.choice((0, 1, 15)))

    def text(self, name):
        if name in WORDS:
            return self.choice(WORDS[name])
        text = self.formula()
        if name in ("subject_to", "proxies"):
            text += f" {self.choice(('<=', '<=', '<=', '>=', '='))} {self.coordinate()}"
        if self.wild(0.2):
            place = self.randrange(len(text))
            text = text[:place] + self.choice("()^|,.=<\"'\\&#%\n\0\x7f²π😀 ") + text[place + 1 :]
        return text

    def formula(self):
        names = "xyz" if self.dimension <= 3 else [f"x{i + 1}" for i in range(self.dimension)]
        names = names[: self.dimension]
        bowl = " + ".join(f"({name} - {self.coordinate()})^2" for name in names)
        line = " + ".join(f"{self.coordinate()} * {name}" for name in names)
        other = self.expression(names, self.randint(1, 3))
        return self.choice((bowl, line, other, f"{bowl} + {other}"))

    def expression(self, names, depth):
        if depth == 0:
            return self.choice((*names, *names, f"({self.coordinate()})"))
        a, b = (self.expression(names, self.randrange(depth)) for _ in range(2))
        power = self.choice((2, 2, 3, 4, 0.5, -1, b, self.coordinate()))
        return self.choice(
            (
                f"({a} {self.choice('+-*/')} {b})",
                f"({a})^({power})",
                f"{self.choice(FUNCTIONS)}({a})",
                f"{self.choice(('min', 'max'))}({a}, {b})",
            )
        )
