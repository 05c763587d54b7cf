"""Holds each function's own commits against those that `git log -L` gives.

    python -m benchmarks.own_commits CHECKOUT... [--functions 50] [--show]

Of git's commits, those that leave the function's code as it was are dropped: Python by its syntax
tree without docstrings, and C++ by Pygments' tokens without comments.
"""

import ast
import random
import re
import subprocess
import textwrap
from collections import Counter
from pathlib import Path

import click
from pygments.lexers import CppLexer, PythonLexer
from pygments.token import Comment, String

from faultrank.signals.own_history import own_history
from faultrank.workspace.workspace import Workspace


def code_of(text: str, language: str) -> object:
    if language == "python":
        try:
            tree = ast.parse(textwrap.dedent(text))
        except SyntaxError:
            pass
        else:
            for node in ast.walk(tree):
                if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and ast.get_docstring(
                    node
                ):
                    del node.body[0]
            return ast.dump(tree)
    tokens = (PythonLexer() if language == "python" else CppLexer()).get_tokens(text)
    remarks = (Comment.Single, Comment.Multiline, String.Doc)
    return "".join("".join(word.split()) for kind, word in tokens if kind not in remarks)


def commits_by_git(
    checkout: Path, path: str, first: int, last: int, language: str, since: int
) -> set[str]:
    command = [
        "git",
        "-C",
        checkout,
        "log",
        "--format=%x00%H %P",
        f"-L{first},{last}:{path}",
        f"--max-age={since}",
    ]
    found = set()
    for entry in subprocess.check_output(command).decode(errors="replace").split("\0")[1:]:
        commit, *parents = entry.partition("\n")[0].split()
        lines = re.findall(r"^(?!--- |\+\+\+ )([-+ ])(.*\n)", entry, re.MULTILINE)
        old, new = ("".join(text for sign, text in lines if sign != other) for other in "+-")
        if len(parents) < 2 and code_of(old, language) != code_of(new, language):
            found.add(commit)
    return found


def compare(checkout: Path, count: int, show: bool) -> Counter[str]:
    with Workspace(checkout, revision="HEAD") as workspace:
        revision = workspace.now()
        own = own_history(revision, "function")
    history, table, spans = (
        own.history,
        revision.project.table("function"),
        revision.project.spans("function"),
    )
    counted = {c.id for c in history.commits if c.time >= history.since} - history.ignored
    # Functions that hold others are left out, since git cannot leave those lines out.
    rows = [
        r
        for r in range(own.rows)
        if 5 <= table["loc"][r] == spans.last_line[r] - spans.first_line[r] + 1
    ]
    tally = Counter[str]()
    for row in random.Random(0).sample(rows, count):
        place = table["path"][row], spans.first_line[row], spans.last_line[row]
        theirs = commits_by_git(checkout, *place, table["language"][row], history.since) & counted
        ours = {event.commit for event in own.events(row)}
        tally.update(both=len(ours & theirs), ours=len(ours), git=len(theirs))
        if show and ours != theirs:
            click.echo(f"{place}: only ours {ours - theirs}, only git's {theirs - ours}")
    return tally


@click.command()
@click.argument("checkouts", nargs=-1, required=True, type=click.Path(True, path_type=Path))
@click.option("--functions", default=50, show_default=True, help="From each checkout.")
@click.option("--show", is_flag=True, help="Print each difference.")
def main(checkouts: tuple[Path, ...], functions: int, show: bool) -> None:
    tallies = {checkout.name: compare(checkout, functions, show) for checkout in checkouts}
    click.echo("| Project | Commits by git | Precision | Recall |\n|---|---|---|---|")
    for name, tally in (tallies | {"All": sum(tallies.values(), Counter())}).items():
        shares = (tally["both"] / max(tally[side], 1) for side in ("ours", "git"))
        click.echo("| {} | {} | {:.1%} | {:.1%} |".format(name, tally["git"], *shares))


if __name__ == "__main__":
    main()
