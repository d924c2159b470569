"""The manual's examples run, its links lead somewhere, and its tables agree with the product.

A page's code blocks run in order, in an empty folder but for the reader's own two tables:

    toml      an experiment is run
    python    is executed after the page's earlier blocks, or only compiled if it needs a cluster
    text      a link is run
    sh        each `pltool` line must exit 0, or as its comment says: `# exits 2`
    diff      is applied to a copy of the source, in which the rest of the page then runs

A block whose first line is `# name.toml` or `# path/name.py` is saved as that file.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt

import pltool
from pltool._cli.program import commands
from pltool._experiment import load
from pltool._experiment.edits import locate
from pltool._experiment.schema import dump, keys_of
from pltool._labs import LABS, outcome_of

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(p.relative_to(ROOT).as_posix() for p in ROOT.glob("docs/**/*.md"))]


@cache
def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def inline(page, *types):
    return [each for token in tokens(page) for each in token.children or () if each.type in types]


def blocks(page):
    """Each block's language and text. An indented one is taken for shell."""
    kinds = "fence", "code_block"
    return [(token.info or "sh", token.content) for token in tokens(page) if token.type in kinds]


def rows(page, *heading):
    """The cells of each row, in the page's tables whose heading begins so."""
    tables = re.findall(r"(?:^\|.*\n)+", (ROOT / page).read_text("utf-8"), re.M)
    for table in tables:
        first, _, *rest = (
            [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()
        )
        if tuple(first[: len(heading)]) == heading:
            yield from rest


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def flags_of(command):
    return {flag for option in command.params for flag in option.opts if flag.startswith("--")}


class Reader:
    """Follows a page with the installed pltool, in this process."""

    def __init__(self, command):
        self.command, self.names = command, {"__name__": "__main__"}

    def python(self, code):
        compiled = compile(code, "example", "exec")
        if "distributed" not in code:
            exec(compiled, self.names)

    def shell(self, program, arguments):
        if program != "pltool":
            return None
        if "--live" in arguments:  # tests/live builds the site
            commands.commands["site"].make_context("site", arguments[1:])
            return 0
        if not arguments or arguments[0] == "app" or arguments[0].startswith("--"):
            # Serving never returns, so its options are only read.
            commands.commands["app"].make_context("app", arguments[arguments[:1] == ["app"] :])
            return 0
        return self.command(*arguments)[0]


class Contributor:
    """Follows a page in a copy of the source, which the page changes."""

    def __init__(self):
        for folder in ("pltool", "tests", "assets"):
            shutil.copytree(ROOT / folder, folder)
        shutil.copy(ROOT / "pyproject.toml", ".")

    def _python(self, *arguments):
        environment = {**os.environ, "PYTHONPATH": os.getcwd()}
        return subprocess.run([sys.executable, *arguments], env=environment).returncode

    def python(self, code):
        assert self._python("-c", code) == 0

    def shell(self, program, arguments):
        return self._python("-m", program, *arguments) if program in ("pltool", "pytest") else None

    def patch(self, diff):
        header, *hunks = diff.split("@@\n")
        path = Path(header.removeprefix("+++").strip())
        source = path.read_text("utf-8")
        for hunk in hunks:
            old, new = (
                "\n".join(line[1:] for line in hunk.splitlines() if line[0] != other)
                for other in "+-"
            )
            assert source.count(old) == 1, old
            source = source.replace(old, new)
        path.write_text(source, "utf-8")


def write_tables():
    draws = np.random.default_rng(0)
    sex, noise = draws.choice(["F", "M"], 400), draws.normal(size=(2, 400))
    people = pd.DataFrame({"score": (noise[0] + (sex == "M")).round(2), "sex": sex})
    people.head(20).to_csv("applicants.csv", index=False)
    people["hired"] = np.where(people["score"] + noise[1] > 0.5, "yes", "no")
    people.to_csv("people.csv", index=False)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)])
def test_a_pages_examples_run(page, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # For speed, sweeps start no workers and a site has one lesson. Other tests cover the rest.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    monkeypatch.setattr("pltool._lessons.ASSETS", tmp_path / "few")
    (tmp_path / "few/lessons").mkdir(parents=True)
    shutil.copy(min(ROOT.glob("assets/lessons/*.md")), "few/lessons")
    write_tables()
    reader = Contributor() if "diff" in dict(blocks(page)) else Reader(command)
    for language, text in blocks(page):
        if named := re.match(r"# (\S+\.(toml|py))\n", text):
            Path(named[1]).write_text(text, "utf-8")
        if language == "toml" and "lab" in (data := tomllib.loads(text)):
            assert pltool.run(data).summary["status"] == "completed", text
        elif language == "python" and not named:
            reader.python(text)
        elif language == "diff":
            reader.patch(text)
        elif language == "text" and text.startswith("/"):
            assert pltool.run(text).summary["status"] == "completed", text
        elif language in ("sh", "bash"):
            for line in text.replace("\\\n", " ").splitlines():
                if re.match(r"(\S*/)?(pltool|pytest)( |$)", line):
                    program, *arguments = shlex.split(line, comments=True)
                    expected = re.search(r"# exits (\d+)", line)
                    status = reader.shell(Path(program).name, arguments)
                    assert status in (None, int(expected[1]) if expected else 0), line


def anchors(page):
    every = tokens(page)
    titles = [every[at + 1].content for at, each in enumerate(every) if each.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES)
def test_relative_links_resolve(page):
    for token in inline(page, "link_open", "image"):
        link = urlsplit(token.attrs.get("href") or token.attrs["src"])
        if link.scheme:
            continue
        target = (ROOT / page).parent / unquote(link.path) if link.path else ROOT / page
        assert target.exists(), link.geturl()
        assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


@pytest.mark.parametrize("page", PAGES)
def test_commands_and_source_paths_in_the_prose_exist(page):
    for text in (token.content for token in inline(page, "code_inline")):
        if named := re.match(r"pltool ([a-z]+)", text):
            assert set(re.findall(r"--[a-z-]+", text)) <= flags_of(commands.commands[named[1]])
        elif re.fullmatch(r"(pltool|tests|assets|benchmarks)/[\w/.-]*", text):
            assert (ROOT / text).exists(), text


def test_the_table_of_commands_is_the_programs():
    documented = {
        quoted(usage)[-1].split()[1]: set(quoted(options))
        for usage, options, _ in rows("docs/commands.md", "Command", "Options")
    }
    assert documented == {name: flags_of(each) for name, each in commands.commands.items()}


def test_the_table_of_names_is_the_packages():
    documented = [quoted(name)[0].partition("(")[0] for name, _ in rows("docs/commands.md", "Name")]
    assert sorted(documented) == sorted(pltool.__all__)


@pytest.mark.parametrize("lab", LABS)
def test_a_labs_page_names_real_keys_with_their_defaults(lab):
    whole = dump(load({"lab": lab}))
    for keys, defaults, _ in rows(f"docs/labs/{lab}.md", "Key", "Default"):
        assert set(re.findall(r"\w+", keys)) <= set(words_of(LABS[lab])), keys
        if re.fullmatch(r"[\d.]+|`\w+`", defaults) and (found := locate(whole, keys.strip("`"))):
            key, table = found
            value = table[key.name]["kind"] if key.holds_tables else table[key.name]
            shown = f"{value:g}" if isinstance(value, float) else str(value).lower()
            assert shown == defaults.strip("`"), keys


@pytest.mark.parametrize("lab", ["game", "race", "tracking", "regret"])
def test_a_labs_page_names_its_panels(lab):
    experiment = load({"lab": lab, "rounds": 20})
    panels = {key for key in outcome_of(experiment).scene(experiment).panels if key.isalpha()}
    assert panels <= {token.content for token in inline(f"docs/labs/{lab}.md", "code_inline")}


def words_of(cls):
    for key in keys_of(cls).values():
        yield from (key.name, *key.words)
        for inner in key.types if key.holds_tables else ():
            yield from words_of(inner)


def test_every_key_and_kind_is_in_the_manual():
    code = " ".join(token.content for page in PAGES for token in inline(page, "code_inline"))
    words = {word for lab in LABS.values() for word in words_of(lab)}
    assert words - set(re.findall(r"[\w-]+", code)) == set()
