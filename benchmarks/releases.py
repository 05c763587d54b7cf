"""Time `faultrank metrics --releases` against bca, and measure its memory. Linux only.

    python -m benchmarks.releases ~/src/geant4/source

bca has no cache, so it is timed on a sample of the tags and scaled by bytes. It gets the files that
faultrank reads, already written to disk.
"""

import os
import shutil
from collections import Counter
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.cost import FAULTRANK, Cost, run
from benchmarks.speed.inputs import copy_for_peers, megabytes, read_sources
from faultrank.workspace.settings import load_settings
from faultrank_extractor import ReleaseChoice
from faultrank_extractor.git.process import as_lines
from faultrank_extractor.git.tags import Release, find_releases
from faultrank_extractor.git.trees import Entry
from faultrank_extractor.sources.location import Location, locate
from faultrank_extractor.sources.selection import select
from faultrank_extractor.sources.snapshots import take_snapshot

_REPEATS = 3


def files_of(location: Location, release: Release) -> dict[Entry, str]:
    return select(
        take_snapshot(location, release.commit), load_settings(location, {}).rules
    ).languages


def count_bytes(location: Location, releases: list[Release]) -> tuple[int, int]:
    """Of all the releases' files, and of the distinct ones."""
    uses = Counter(entry.blob_id for release in releases for entry in files_of(location, release))
    requests = as_lines(uses)
    replies = location.in_git().run("cat-file", "--batch-check=%(objectsize)", stdin=requests)
    sizes = [int(reply) if reply.isdigit() else 0 for reply in replies.splitlines()]
    return sum(size * count for size, count in zip(sizes, uses.values(), strict=True)), sum(sizes)


def time_bca(checkout: str, release: Release, scratch: Path) -> tuple[Cost, float]:
    sources, folder = read_sources(checkout, release.commit), scratch / "files"
    copy_for_peers(sources, folder)
    cost = run(["bca", "metrics", "--no-skip-generated", "-O", "json", str(folder)], scratch)
    shutil.rmtree(folder)
    return cost, megabytes(sources)


@click.command(help=__doc__)
@click.argument("checkout")
@click.option("--last", type=int, help="Only the last so many tags.")
@click.option("--sample", default=5, help="The number of tags that bca is timed on.")
def main(checkout: str, last: int | None, sample: int) -> None:
    location = locate(checkout, in_history=True)
    releases = find_releases(location.in_git(), ReleaseChoice((), last, True)).releases
    total, distinct = count_bytes(location, releases)
    print(
        f"{len(releases)} tags: {total / 1e6:,.0f} MB, of which {distinct / 1e6:,.0f} MB distinct"
    )
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)

        def faultrank(chosen: list[Release], cache: str) -> Cost:
            tags = [f"--tags={release.tag}" for release in chosen]
            command = [*FAULTRANK, "metrics", checkout, "--releases", *tags]
            return run([*command, "--format", "csv"], scratch / cache)

        cold = faultrank(releases, "all")
        print(f"faultrank, cold: {cold}")
        print(f"faultrank, warm: {faultrank(releases, 'all')}", flush=True)

        picks = {len(releases) * (2 * n + 1) // (2 * sample) for n in range(sample)}
        timed = [time_bca(checkout, releases[at], scratch) for at in sorted(picks)]
        scale = total / 1e6 / sum(size for _, size in timed)
        wall, cpu = (scale * sum(cost[field] for cost, _ in timed) for field in (0, 1))
        print(f"bca, scaled from {len(timed)} tags: {wall:.1f} s wall, {cpu:.1f} s CPU")
        print(f"bca / faultrank cold: {wall / cold.wall:.1f} wall, {cpu / cold.cpu:.1f} CPU")

        # The newest release that differs from the one before in its last number alone.
        pairs = [pair for pair in pairwise(releases) if _is_patch_of(*pair)]
        for before, patch in pairs[-1:]:
            alone = min(faultrank([patch], f"alone {n}") for n in range(_REPEATS))
            for n in range(_REPEATS):
                faultrank([before], f"after {n}")
            after = min(faultrank([patch], f"after {n}") for n in range(_REPEATS))
            print(f"{patch.tag}, cold: {alone}\n{patch.tag}, after {before.tag}: {after}")
            print(
                f"after / cold: {after.wall / alone.wall:.2f} wall, {after.cpu / alone.cpu:.2f} CPU"
            )


def _is_patch_of(before: Release, patch: Release) -> bool:
    numbers = patch.version.numbers
    return len(numbers) > 2 and before.version.numbers[:2] == numbers[:2]


if __name__ == "__main__":
    main()
