"""python -m benchmarks.speed peers|commands|growth CHECKOUT..., or namesakes"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benchmarks.cost import FAULTRANK, Cost, run
from benchmarks.speed.inputs import copy_for_peers, copy_many_times, megabytes, read_sources
from benchmarks.speed.services import SERVICES, build_monorepo
from faultrank_extractor.sources.location import locate

CORES = str(len(os.sched_getaffinity(0)))
Trial = Callable[[], Cost]

checkouts = click.argument("checkouts", nargs=-1, required=True)
repeats = click.option("--repeats", default=5, show_default=True)
everything = click.option("--everything", is_flag=True, help="Read tests and vendored code too.")


def medians(trials: dict[str, Trial], repeats: int) -> dict[str, Cost]:
    """The trials take turns, so that a slow spell of the machine hits all alike."""
    rounds = [{name: trial() for name, trial in trials.items()} for _ in range(repeats)]
    return {
        name: Cost(*map(median, zip(*(costs[name] for costs in rounds), strict=True)))
        for name in trials
    }


def cold(command: list[str], scratch: Path, accepted: tuple[int, ...] = (0,)) -> Trial:
    def trial() -> Cost:
        shutil.rmtree(scratch / "cache", ignore_errors=True)
        return run(command, scratch / "cache", accepted)

    return trial


def each(checkouts: list[str]) -> Iterator[tuple[str, Path]]:
    for checkout in checkouts:
        print(f"\n{checkout}: {CORES} cores, load {os.getloadavg()[0]:.1f}", flush=True)
        with TemporaryDirectory() as scratch:
            yield checkout, Path(scratch)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@checkouts
@repeats
@everything
@click.option("--peer", "chosen", multiple=True, default=["bca", "bca-vcs", "lizard", "radon"])
def peers(checkouts: list[str], repeats: int, everything: bool, chosen: list[str]) -> None:
    """Cold `metrics` and `rank` beside the peers, on the same files and cores."""
    for checkout, scratch in each(checkouts):
        sources = read_sources(checkout, default_excludes=not everything)
        print(f"{len(sources):,} files, {megabytes(sources):.1f} MB")
        copy_for_peers(sources, scratch / "files")
        files, options = str(scratch / "files"), ["--no-default-excludes"] * everything
        radon = f'for part in cc hal raw; do "{sys.executable}" -m radon $part -j "$0"; done'
        commands = {
            "bca": ["bca", "metrics", "--no-skip-generated", "-O", "json", files],
            "bca-vcs": ["sh", "-c", 'cd "$0" && exec bca vcs --no-cache', checkout],
            "lizard": [sys.executable, "-m", "lizard", "--csv", "-t", CORES, files],
            "radon": ["sh", "-c", radon, files],
        }
        applies = {
            "radon": any(language == "python" for language, _ in sources.values()),
            "bca-vcs": locate(checkout).repository is not None,
        }
        trials = {
            "metrics": cold([*FAULTRANK, "metrics", checkout, "--format=csv", *options], scratch),
            "rank": cold([*FAULTRANK, "rank", checkout, *options], scratch),
        } | {
            peer: cold(commands[peer], scratch, accepted=(0, 1))
            for peer in chosen
            if applies.get(peer, True)
        }
        costs = medians(trials, repeats)
        for name, cost in costs.items():
            print(f"{name:8} {cost}: {cost.wall / costs['metrics'].wall:.2f} times metrics")
        if {"bca", "bca-vcs"} <= costs.keys():
            both = costs["bca"].wall + costs["bca-vcs"].wall
            print(f"bca and bca-vcs: {both:.2f} s wall: {both / costs['rank'].wall:.2f} times rank")


@main.command()
@checkouts
@repeats
def commands(checkouts: list[str], repeats: int) -> None:
    """Every command and the Python API, cold and then warm. A checkout needs a few releases."""
    for checkout, scratch in each(checkouts):
        for name, command in _commands(checkout, scratch).items():
            trials = {
                "cold": cold(command, scratch, _accepted(name)),
                "warm": partial(run, command, scratch / "cache", _accepted(name)),
            }
            costs = medians(trials, repeats)
            print(f"{name:22} cold {costs['cold']}; warm {costs['warm']}", flush=True)


def _accepted(name: str) -> tuple[int, ...]:
    return (0, 1) if name == "check" else (0,)


def _commands(checkout: str, scratch: Path) -> dict[str, list[str]]:
    import faultrank

    os.environ["FAULTRANK_CACHE_DIR"] = str(scratch / "preparation")
    first = faultrank.rank(checkout).iloc[0]
    table, labelled = str(scratch / "table.csv"), str(scratch / "labelled.csv")
    metrics = faultrank.metrics(checkout)
    metrics.to_csv(table, index=False)
    # Any label will do for timing.
    metrics.assign(fixes=(metrics.index % 5 == 0).astype(int)).to_csv(labelled, index=False)
    arguments = {
        "--help": ["--help"],
        "rank": ["rank", checkout],
        "metrics": ["metrics", checkout, "--format=csv"],
        "metrics, functions": ["metrics", checkout, "--format=csv", "--level=function"],
        "metrics, 3 releases": ["metrics", checkout, "--format=csv", "--releases", "--last=3"],
        "explain": ["explain", f"{first['path']}:{first['line']}", checkout],
        "log": ["log", "--path", checkout],
        "plan": ["plan", checkout],
        "copies": ["copies", checkout],
        "files": ["files", checkout],
        "check": ["check", checkout, "--from-ref=HEAD~1"],
        "review": ["review", checkout, "--from-ref=HEAD~1"],
        "diff": ["diff", "HEAD~1", "HEAD", checkout],
        "trend, 3 releases": ["trend", checkout, "--last=3"],
        "backtest": ["backtest", checkout],
        "report": ["report", checkout, "-o", str(scratch / "report.html")],
        "predict": ["predict", table],
        "evaluate": ["evaluate", labelled],
        "separability": ["separability", labelled, "-o", str(scratch / "separability.png")],
    }
    calls = {
        f"faultrank.{name}()": [
            *(sys.executable, "-c", f"import sys, faultrank; faultrank.{name}(sys.argv[1])"),
            checkout,
        ]
        for name in ("metrics", "rank")
    }
    return {name: [*FAULTRANK, *rest] for name, rest in arguments.items()} | calls


@main.command()
@checkouts
@repeats
def growth(checkouts: list[str], repeats: int) -> None:
    """A copy of the sources, ten copies, and `rank` again after an edit to one file."""
    for checkout, scratch in each(checkouts):
        sources = read_sources(checkout)
        trials: dict[str, Trial] = {}
        for times in (1, 10):
            copy_many_times(sources, scratch / str(times), times)
            for command in ("metrics", "rank"):
                arguments = [command, str(scratch / str(times)), "--format=csv"]
                trials[f"{command} x{times}"] = cold([*FAULTRANK, *arguments], scratch)
        costs = medians(trials, repeats)
        for name, cost in costs.items():
            once = costs[name.replace("x10", "x1")]
            print(f"{name:12} {cost}: {cost.wall / once.wall:.1f} times")

        def after_edit(copy: Path = scratch / "1", path: str = max(sources)) -> Cost:
            with (copy / "copy0" / path).open("ab") as edited:
                edited.write(b"\n")
            return run([*FAULTRANK, "rank", str(copy)], copy.with_name("warm"))

        after_edit()
        print(f"rank after an edit: {medians({'edit': after_edit}, repeats)['edit']}")


@main.command()
@repeats
@click.option("--services", default=300, show_default=True)
def namesakes(repeats: int, services: int) -> None:
    """Every command, cold, on services whose files and classes have the same names, and on ten
    times as many."""
    for language, scratch in each(list(SERVICES)):
        sizes = {}
        for count in (services, 10 * services):
            folder = scratch / str(count)
            build_monorepo(folder / "repository", language, count)
            sizes[count] = _commands(str(folder / "repository"), folder)
        for name in sizes[services]:
            trials = {str(n): cold(of[name], scratch, _accepted(name)) for n, of in sizes.items()}
            few, many = medians(trials, repeats).values()
            ratios = f"{many.wall / few.wall:.1f} times, in CPU time {many.cpu / few.cpu:.1f}"
            print(f"{name:22} {few}; {many}: {ratios}", flush=True)


if __name__ == "__main__":
    main()
