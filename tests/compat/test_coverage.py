"""Whatever is public must be promised. To mend a failure here, add to the next release's folder."""

import ast
import inspect
from dataclasses import is_dataclass

import pltool
from pltool._cli.program import commands
from pltool._experiment import load
from pltool._experiment.display import Display
from pltool._experiment.schema import keys_of
from pltool._labs import LABS
from tests.compat.saved import EXPERIMENTS, RUNS, SCRIPTS

SOURCE = "\n".join(path.read_text("utf-8") for path in SCRIPTS)
NODES = list(ast.walk(ast.parse(SOURCE)))
CALLS = [node for node in NODES if isinstance(node, ast.Call)]


def callee(call):
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)


def members(cls):
    return {name: member for name, member in vars(cls).items() if not name.startswith("_")}


def test_every_public_name_is_used():
    attributes = [node for node in NODES if isinstance(node, ast.Attribute)]
    of_package = {node.attr for node in attributes if getattr(node.value, "id", "") == "pltool"}
    assert set(pltool.__all__) - of_package == set()
    public = members(pltool.Result) | members(pltool.FairClassifier)
    assert public.keys() - {node.attr for node in attributes} == set()


def test_every_argument_is_given_by_name():
    functions = {name: getattr(pltool, name) for name in pltool.__all__}
    # Users get these two from pltool, and never make them.
    del functions["Result"], functions["PltoolError"]
    functions |= members(pltool.Result) | members(pltool.FairClassifier)
    public = {
        (name, argument)
        for name, function in functions.items()
        if callable(function)
        for argument, parameter in inspect.signature(function).parameters.items()
        if argument != "self" and parameter.kind is not parameter.VAR_KEYWORD
    }
    assert public - {(callee(call), each.arg) for call in CALLS for each in call.keywords} == set()


def test_every_command_and_flag_is_used():
    lines = [
        [
            word
            for each in call.args
            if isinstance(each, ast.Constant)
            for word in each.value.split()
        ]
        for call in CALLS
        if callee(call) in ("command", "serving")
    ]
    public = {(flag, flag) for option in commands.params for flag in option.opts}
    for name, command in commands.commands.items():
        flags = [flag for option in command.params for flag in option.opts if flag[0] == "-"]
        public |= {(name, word) for word in (name, *flags)}
    assert public - {(words[0], word) for words in lines if words for word in words} == set()


def test_every_lab_has_a_complete_experiment():
    assert {load(path).lab for path in EXPERIMENTS.values()} == LABS.keys()


def offered(cls):
    for key in keys_of(cls).values():
        for word in key.words or [None]:
            yield cls, key.name, word
        for inner in key.types if key.holds_tables else ():
            yield from offered(inner)


def used(value):
    for key in keys_of(type(value)).values():
        if (held := getattr(value, key.name)) is not None:
            yield type(value), key.name, held if key.words else None
        for inner in held if isinstance(held, tuple) else [held]:
            yield from used(inner) if is_dataclass(inner) else ()


def test_every_key_and_kind_is_in_a_saved_link():
    public = {each for lab in LABS.values() for each in offered(lab)}
    saved = {each for run in RUNS.values() for each in used(load(run["link"]))}
    # No link carries a table, so the script stands for those kinds.
    on_tables = "Upload", "TableLeastSquares", "TableLogistic"
    assert {each for each in public - saved if each[0].__name__ not in on_tables} == set()
    assert [name for name in keys_of(Display) if f"show.{name}=" not in SOURCE] == []
