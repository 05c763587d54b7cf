"""python -m benchmarks.hook.timing CHECKOUT... [--rounds N]"""

import os
import subprocess
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click

import faultrank
from benchmarks.cost import FAULTRANK, Cost, run
from faultrank.features.check.checking import Gate
from faultrank.workspace.workspace import Workspace

_FILES_PER_COMMIT = 3
# New branches in each file, and the exit code that they must give.
_COMMITS = {"passing": (2, 0), "blocked": (100, 1)}
_IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com")


def heaviest_files(checkout: Path) -> Iterator[Any]:
    """The most complex function of each file, the worst first: the slowest files to check."""
    with warnings.catch_warnings(action="ignore", category=faultrank.SourceWarning):
        functions = faultrank.metrics(checkout, rev="HEAD", level="function")
    return functions.sort_values("cc", ascending=False).drop_duplicates("path").itertuples()


def add_function(clone: Path, beside: Any, branches: int) -> None:
    """In C++, it is one more out-of-line method of the same class."""
    if beside.language == "python":
        body = "".join(f"    if value == {n}:\n        return {n}\n" for n in range(branches))
        text = f"\n\ndef added(value):\n{body}"
    else:
        body = "".join(f"  if (value == {n}) return {n};\n" for n in range(branches))
        owner = "".join(beside.name.rpartition("::")[:2])
        text = f"\nint {owner}Added(int value) {{\n{body}  return -1;\n}}\n"
    with (clone / beside.path).open("a") as file:
        file.write(text)


def measure(checkout: Path, scratch: Path, rounds: int) -> dict[str, list[Cost]]:
    clone, cache = scratch / "clone", scratch / "cache"
    subprocess.run(["git", "clone", "--quiet", "--shared", checkout, clone], check=True)

    # Modules are compiled once, as pip does on installing, whatever this environment says.
    os.environ.update(PYTHONPYCACHEPREFIX=str(scratch / "bytecode"), PYTHONDONTWRITEBYTECODE="")
    imports = "import faultrank.cli, faultrank.commands.check, faultrank_extractor.tokens.front_end"
    subprocess.run([sys.executable, "-P", "-c", imports], check=True)

    def git(*arguments: str) -> None:
        subprocess.run(["git", "-C", clone, *_IDENTITY, *arguments], check=True)

    def time_check(expected_code: int) -> Cost:
        return run([*FAULTRANK, "check", str(clone)], cache, (expected_code,))

    timings: dict[str, list[Cost]] = defaultdict(list)
    files = heaviest_files(clone)
    for _ in range(rounds):
        for kind, (branches, code) in _COMMITS.items():
            for _ in range(_FILES_PER_COMMIT):
                add_function(clone, next(files), branches)
            git("add", "--update")
            if cache.exists():
                timings[f"{kind}, HEAD has moved"].append(time_check(code))
            else:
                timings["cold cache"].append(time_check(code))
            timings[f"{kind}, run again"].append(time_check(code))
            git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "--message", kind)
    for kind, (branches, _) in _COMMITS.items():
        timings[f"{kind}, unsaved buffer"] = keystrokes(clone, next(files), branches, rounds)
    return timings


def keystrokes(clone: Path, beside: Any, branches: int, rounds: int) -> list[Cost]:
    """As an editor asks: one gate, and an unsaved buffer that differs each time."""
    add_function(clone, beside, branches)
    saved, costs = (clone / beside.path).read_bytes(), []
    with Workspace(clone, shows_progress=False) as workspace:
        gate = Gate(workspace)
        for count in range(rounds + 1):
            wall, cpu = time.perf_counter(), sum(os.times()[:4])
            gate.working_tree(edits={beside.path: saved + b"\n" * count}, only=[beside.path])
            costs.append(Cost(time.perf_counter() - wall, sum(os.times()[:4]) - cpu, 0))
    return costs[1:]


@click.command()
@click.argument("checkouts", nargs=-1, required=True, type=click.Path(True, path_type=Path))
@click.option("--rounds", default=6, show_default=True, type=click.IntRange(min=2))
def main(checkouts: tuple[Path, ...], rounds: int) -> None:
    """Time `faultrank check` on three-file commits, in a temporary clone of each checkout."""
    click.echo("| Project | Run | Median s | Slowest s | Median CPU s |\n" + "|---" * 5 + "|")
    for checkout in checkouts:
        with TemporaryDirectory() as scratch:
            for kind, timings in sorted(measure(checkout, Path(scratch), rounds).items()):
                walls, cpus, _ = zip(*timings, strict=True)
                figures = " | ".join(f"{s:.2f}" for s in (median(walls), max(walls), median(cpus)))
                click.echo(f"| {checkout.resolve().name} | {kind} | {figures} |")


if __name__ == "__main__":
    main()
