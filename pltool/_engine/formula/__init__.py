"""Typed formulas: read by a grammar of our own, typeset, and evaluated with exact derivatives."""

from pltool._engine.formula.analysis import degree, is_smooth, may_oscillate, postfix
from pltool._engine.formula.heading import read_heading
from pltool._engine.formula.names import Name
from pltool._engine.formula.parser import parse_expression
from pltool._engine.formula.plain import plain_text
from pltool._engine.formula.program import Program
from pltool._engine.formula.relations import Chain, Relation, parse_constraint, parse_constraints
from pltool._engine.formula.scope import Scope
from pltool._engine.formula.tree import Expression
from pltool._engine.formula.typeset import latex
from pltool._engine.formula.variables import variable_names

__all__ = [
    "Chain",
    "Expression",
    "Name",
    "Program",
    "Relation",
    "Scope",
    "degree",
    "is_smooth",
    "latex",
    "may_oscillate",
    "parse_constraint",
    "parse_constraints",
    "parse_expression",
    "plain_text",
    "postfix",
    "read_heading",
    "variable_names",
]
