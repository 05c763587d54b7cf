"""`faultrank copies` against jscpd, a sample of its pairs to read, and what it costs.

python -m benchmarks.copies recall CHECKOUT...      needs `pip install jscpd`
python -m benchmarks.copies renamed CHECKOUT...
python -m benchmarks.copies sample CHECKOUT...
python -m benchmarks.copies cost CHECKOUT
"""

import ast
import json
import random
import re
import subprocess
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.cost import FAULTRANK, run
from faultrank.signals.copies import groups_of, twins_of
from faultrank.workspace.workspace import Workspace
from faultrank_extractor.languages.catalogue import LANGUAGES
from faultrank_extractor.languages.cpp import syntax as cpp
from faultrank_extractor.languages.python import syntax as python
from faultrank_extractor.model.facts import Count

TOKENS = 100
_TOKEN = re.compile(r"""//.*|#\s.*|"(?:\\.|[^"\\])*"|\w+|\S""")
_NAME = re.compile(r"""(?<![#\w])[A-Za-z_]\w*\b(?!["'])""")  # no directive or string prefix
checkouts_argument = click.argument("checkouts", nargs=-1, type=click.Path(path_type=Path))


class Checkout:
    """A project's functions and groups, and the text of the files that faultrank reads."""

    def __init__(self, path):
        with Workspace(path, shows_progress=False) as workspace:
            revision = workspace.now(history=False, copies=True)
            self.groups = groups_of(workspace, revision)
        project = revision.project
        self.files, self.table = project.files, project.table("function")
        self.spans, self.units = project.spans("function"), project.units
        sources = project.sources([file.path for file in self.files])
        self.lines = [
            LANGUAGES[file.language].decode(source).split("\n")
            for file, source in zip(self.files, sources, strict=True)
        ]
        self.owner = [{} for _ in self.files]  # the innermost function of each line
        for row, file, first, last, _ in zip(*self.spans, strict=True):
            self.owner[file] |= dict.fromkeys(range(first, last + 1), int(row))
        self.groups_with = defaultdict(set)
        for number, group in enumerate(self.groups):
            for row in group.rows:
                self.groups_with[row].add(number)

    def are_grouped(self, one, other):
        return not self.groups_with[one].isdisjoint(self.groups_with[other])

    def place(self, row):
        return f"{self.table['name'][row]} {self.table['path'][row]}:{self.table['line'][row]}"

    def text(self, row, lines=None):
        first, last = lines or (self.spans.first_line[row], self.spans.last_line[row])
        return self.lines[self.spans.file[row]][first - 1 : last]


def without_docstrings(lines):
    """jscpd takes each word of a docstring for a token, so that it pairs unrelated code."""
    lines = lines.copy()
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse("\n".join(lines))):
            if isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), str):
                lines[node.lineno - 1 : node.end_lineno] = [""] * (
                    node.end_lineno - node.lineno + 1
                )
    return lines


def jscpd_pairs(checkout, jscpd):
    """For each pair of functions, the most tokens that one of jscpd's fragments has in both.

    A fragment's two sides are laid side by side, token by token, and each token goes to the
    innermost function of its line. The counts are scaled to jscpd's own for the fragment.
    """
    with TemporaryDirectory() as folder:
        for number, file in enumerate(checkout.files):
            name = f"{number}.{'py' if file.language == 'python' else 'cpp'}"
            Path(folder, name).write_text("\n".join(checkout.lines[number]), "utf-8")
        limits = [f"--min-tokens={TOKENS}", "--max-size=20mb", "--mode=weak"]
        command = [jscpd, *limits, "--silent", "--reporters=json", f"--output={folder}", folder]
        subprocess.run(command, check=True, capture_output=True)
        fragments = json.loads(Path(folder, "jscpd-report.json").read_text())["duplicates"]

    def owners(side):
        file = int(Path(side["name"]).stem)
        return [
            checkout.owner[file].get(line)
            for line in range(side["start"], min(side["end"], len(checkout.lines[file])) + 1)
            for token in _TOKEN.findall(checkout.lines[file][line - 1])
            if not token.startswith(("//", "# "))
        ]

    pairs = Counter()
    for fragment in fragments:
        first, second = owners(fragment["firstFile"]), owners(fragment["secondFile"])
        for (one, other), count in Counter(zip(first, second, strict=False)).items():
            if None not in (one, other) and one != other:
                pair = min(one, other), max(one, other)
                tokens = count * fragment["tokens"] / min(len(first), len(second))
                pairs[pair] = max(pairs[pair], tokens)
    return pairs


@click.group()
def main():
    pass


@main.command()
@checkouts_argument
@click.option("--jscpd", default="jscpd", help="The program.")
@click.option("--misses", default=0, help="List this many for each project.")
@click.option("--docstrings", is_flag=True, help="Let jscpd read them.")
def recall(checkouts, jscpd, misses, docstrings):
    """Of the pairs of functions that share 100 of a fragment's tokens, those in one group."""
    total = Counter()
    for path in checkouts:
        checkout = Checkout(path)
        for number, file in enumerate(checkout.files):
            if file.language == "python" and not docstrings:
                checkout.lines[number] = without_docstrings(checkout.lines[number])
        pairs = jscpd_pairs(checkout, jscpd)
        wanted = [pair for pair, tokens in pairs.items() if tokens >= TOKENS]
        missed = [pair for pair in wanted if not checkout.are_grouped(*pair)]
        total.update(found=len(wanted) - len(missed), wanted=len(wanted))
        print(f"{path.name}: {len(wanted) - len(missed)} of {len(wanted)}")
        for pair in random.Random(0).sample(missed, min(misses, len(missed))):
            print(f"  {pairs[pair]:.0f} tokens:", *map(checkout.place, pair))
    print(f"all: {total['found']} of {total['wanted']}, {total['found'] / total['wanted']:.1%}")


@main.command()
@checkouts_argument
def renamed(checkouts):
    """Of the functions of 100 tokens, those grouped with a copy in which every name is another."""
    kept = {
        word for kinds in (cpp.KINDS, python.KINDS) for word in " ".join(kinds.values()).split()
    }
    for path in checkouts:
        original = Checkout(path)
        with TemporaryDirectory() as folder:
            for number, file in enumerate(original.files):
                text, end = "\n".join(original.lines[number]), Path(file.path).suffix
                Path(folder, f"a{number}{end}").write_text(text, "utf-8")
                text = _NAME.sub(lambda name: name[0] + "_" * (name[0] not in kept), text)
                Path(folder, f"b{number}{end}").write_text(text, "utf-8")
            both = Checkout(Path(folder))
        table = both.table
        places = list(zip(table["path"], table["line"], strict=True))
        row_at = {place: row for row, place in enumerate(places)}
        units = both.units.counts[[Count.OPERATORS, Count.OPERANDS]][:, both.units.function_units]
        found = [
            both.are_grouped(row, row_at.get((f"b{file[1:]}", line)))
            for row, (file, line) in enumerate(places)
            if file.startswith("a") and units[:, row].sum() >= TOKENS
        ]
        print(f"{path.name}: {sum(found)} of {len(found)}")


@main.command()
@checkouts_argument
@click.option("--each", default=10, help="Pairs from each project.")
@click.option("--seed", default=0)
def sample(checkouts, each, seed):
    """Print pairs to read: a group at random, then any two of its members."""
    chance = random.Random(seed)
    for path in checkouts:
        checkout = Checkout(path)
        for group in chance.sample(checkout.groups, min(each, len(checkout.groups))):
            lines = {twin.row: twin.lines for twin in group.twins}
            lines[group.row] = group.twins[-1].their_lines
            print(f"=== {path.name}: {len(group.rows)} {'copies' if group.is_whole else 'blocks'}")
            for row in chance.choice(list(combinations(group.rows, 2))):
                print("---", checkout.place(row), *lines[row])
                print(" ".join(" ".join(checkout.text(row, lines[row])).split()))


@main.command()
@click.argument("checkout", type=click.Path(path_type=Path))
def cost(checkout):
    """Cold `copies` and `metrics`, warm twins, and equal functions beside different ones."""
    for command in ("metrics", "copies") * 2:
        with TemporaryDirectory() as cache:
            print(f"cold {command}:", run([*FAULTRANK, command, str(checkout)], Path(cache)))
    for _ in range(3):
        with Workspace(checkout, shows_progress=False) as workspace:
            revision = workspace.now(history=False)
            longest = revision.project.spans("function").sloc.argsort()[-500::100].tolist()
            started = time.process_time()
            twins_of(workspace, revision, longest)
            seconds = time.process_time() - started
    print(f"warm twins of {len(longest)} long functions: {seconds:.2f} s CPU")
    for kind, seeds in (("equal", [0] * 1000), ("different", range(1000))) * 2:
        with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
            for number, seed in enumerate(seeds):
                Path(folder, f"m{number}.py").write_text(_function(f"f{number}", seed))
            print(f"1,000 {kind}:", run([*FAULTRANK, "copies", folder], Path(cache)))


def random_term(chance):
    a, b, c = chance.choices("abcdef", k=3)
    sign = chance.choice("+-*/%<>")
    return chance.choice([f"{a} {sign} {b}[{c}]", f"{a}({b} {sign} {c})", f"{a}.{b} {sign} 1"])


def _function(name, seed):
    chance = random.Random(seed)
    term = partial(random_term, chance)
    steps = (f"    if {term()}:\n        {chance.choice('abc')} = {term()}\n" for _ in range(15))
    return f"def {name}(a, b, c, d, e, f):\n{''.join(steps)}    return a\n"


if __name__ == "__main__":
    main()
