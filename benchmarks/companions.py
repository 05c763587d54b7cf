"""Withholds a file from real commits, and sees whether `review` names it.

    python -m benchmarks.companions CHECKOUT... [--commits 200]

It takes each project's newest commits of up to 30 files, merges aside. Each is reviewed whole and
then, if it has several files, without each of up to three that it edited. Only earlier commits are
known. Plain association rules are scored beside it: one file implies another if they changed
together at least three times, and a rule warns from a confidence of 0.9.
"""

import argparse
import gc
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from faultrank.render.review.words import companion_groups
from faultrank.signals.companions import Companions
from faultrank.signals.companions.together import MOST_FILES
from faultrank.workspace.change import read_change
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Diff, ancestry

MOST_WITHHELD = 3
SUPPORT, CONFIDENCE = 3, 0.9


def rules(commits: list[set[str]], changed: set[str]) -> dict[str, float]:
    """The best confidence of a rule for each other file, the highest first."""
    best: dict[str, float] = {}
    for path in sorted(changed):
        counts = Counter(other for files in commits if path in files for other in sorted(files))
        for other, count in counts.items():
            if count >= SUPPORT and other not in changed:
                best[other] = max(best.get(other, 0), count / counts[path])
    return dict(sorted(best.items(), key=lambda item: -item[1]))


def trials(workspace: Workspace, most: int) -> Iterator[dict[str, float]]:
    """The scores of each commit."""
    nodes = ancestry(workspace.repository, ["HEAD"], "--no-merges", f"-{2 * most}")
    records = workspace.journal(None, workspace.settings).records(nodes)
    records = [
        r for r in records if 0 < len(r.changes) <= MOST_FILES and nodes[r.commit.id].parents
    ]
    for record in records[:most]:
        parent = nodes[record.commit.id].parents[0]
        base = workspace.read(workspace.snapshot(parent), parent, workspace.settings)
        companions = Companions(workspace, base)
        edited = [new.path for old, new in record.changes if old and new and record.changes[1:]]
        withheld = random.Random(record.commit.id).sample(edited, min(len(edited), MOST_WITHHELD))
        scores = defaultdict(list)
        for held in (None, *withheld):
            sides = (
                [e for e in side if e and e.path != held]
                for side in zip(*record.changes, strict=True)
            )
            change = read_change(base, Diff(parent, *sides), workspace.reader)
            found = companions.of_change(change)
            plain = rules(companions.together.commits, set(change.paths))
            warned = [one.path for one in found if one.warn]
            plain_warned = [path for path, confidence in plain.items() if confidence >= CONFIDENCE]
            if held is None:
                scores["whole warned"].append(bool(warned))
                scores["rules: whole warned"].append(bool(plain_warned))
                continue
            shown = [one.path for group in companion_groups(found).values() for one in group]
            scores["top three"].append(held in [one.path for one in found[:3]])
            scores["on screen"].append(held in shown)
            scores["warned of"].append(held in warned)
            scores["rules: top three"].append(held in list(plain)[:3])
            scores["rules: warned of"].append(held in plain_warned)
        yield {name: fmean(values) for name, values in scores.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    arguments = parser.parse_args()
    gc.set_threshold(1_000_000, 50, 100)  # as the command does
    means = defaultdict(list)
    for checkout in arguments.checkouts:
        scores = defaultdict(list)
        with Workspace(checkout, {"jobs": 1}, "HEAD", shows_progress=False) as workspace:
            for trial in trials(workspace, arguments.commits):
                for name, value in trial.items():
                    scores[name].append(value)
        whole, several = len(scores["whole warned"]), len(scores["top three"])
        print(f"{checkout.name}: {whole} commits, {several} with a file to withhold")
        for name, values in sorted(scores.items()):
            means[name].append(fmean(values))
            print(f"  {name:20} {fmean(values):6.1%}", flush=True)
    print("Mean of the projects")
    for name, values in means.items():
        print(f"  {name:20} {fmean(values):6.1%}")


if __name__ == "__main__":
    main()
