"""Print each checkout's plan with the source that it speaks of, to be judged by reading.

python benchmarks/plans.py CHECKOUT... [--top 5] [--kind KIND]
"""

import argparse
from pathlib import Path

import faultrank
from faultrank.features.plan.model import Action, Place

_LINES_AROUND = 6


def show(root: Path, action: Action) -> None:
    print(f"\n=== {root.name}: {action.advice}", *action.evidence, action.done_when, sep="\n  - ")
    whole = Place(action.name, action.path, action.line, action.end_line)
    around = _LINES_AROUND * (action.kind in ("simplify", "test"))
    for place in action.places or [whole]:
        print(f"--- {place.path}: {place.name}")
        lines = (root / place.path).read_text(errors="replace").split("\n")
        for number in range(
            max(place.line - around, 1), min(place.end_line + around, len(lines)) + 1
        ):
            mark = ">" if around and place.line <= number <= place.end_line else " "
            print(f"{number}{mark}{lines[number - 1]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--top", type=int, default=5)
    parser.add_argument("--kind")
    arguments = parser.parse_args()
    for root in arguments.checkouts:
        for action in faultrank.plan(root, top=arguments.top).actions:
            if arguments.kind in (None, action.kind):
                show(root, action)


if __name__ == "__main__":
    main()
