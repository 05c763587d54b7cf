"""Times `review` of uncommitted work: a new branch in each of the three riskiest functions.

    python -m benchmarks.review_speed CHECKOUT...

It edits a clone of its own. The warm figure is the median of five runs, with an edit before each.
"""

import re
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import faultrank
from benchmarks.cost import FAULTRANK, Cost, run

RUNS, FUNCTIONS = 5, 3
RETURN = re.compile(rb"^([ \t]+)return\b", re.MULTILINE)


def add_branch(file: Path, line: int, number: int) -> None:
    """Before the first `return` from that line on."""
    lines = file.read_bytes().splitlines(keepends=True)
    branch = rb"\1if probe > %d: probe = 0" if file.suffix == ".py" else rb"\1if (probe > %d) {}"
    rest = RETURN.sub(branch % number + rb"\n\g<0>", b"".join(lines[line:]), count=1)
    file.write_bytes(b"".join(lines[:line]) + rest)


def measure(checkout: str, folder: Path) -> list[Cost]:
    clone = folder / "clone"
    subprocess.run(["git", "clone", "--quiet", "--shared", checkout, clone], check=True)
    riskiest = faultrank.rank(checkout, level="function", top=FUNCTIONS)
    costs = []
    for number in range(1 + RUNS):
        for path, line in zip(riskiest["path"], riskiest["line"], strict=True):
            add_branch(clone / path, line, number)
        costs.append(run([*FAULTRANK, "review", str(clone)], folder / "cache"))
    return costs


if __name__ == "__main__":
    for checkout in sys.argv[1:]:
        with TemporaryDirectory() as folder:
            cold, *warm = measure(checkout, Path(folder))
        print(f"{checkout}\n  cold: {cold}\n  warm: {Cost(*map(median, zip(*warm, strict=True)))}")
