"""python -m benchmarks.hook.replay CHECKOUT... [--commits N] [--show]"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import click

from faultrank.features.check.checking import Gate, Verdict
from faultrank.render.check import verdict_lines
from faultrank.workspace.workspace import Workspace


def source_commits(checkout: Path, tolerance: float | None) -> Iterator[tuple[str, Verdict]]:
    """Newest first, each commit that is no merge and that adds or edits product source."""
    with Workspace(checkout, {"tolerance": tolerance}, shows_progress=False) as workspace:
        gate = Gate(workspace)
        log = workspace.repository.run("log", "--no-merges", "--min-parents=1", "--format=%h %s")
        for title in log.decode(errors="replace").splitlines():
            commit = title.split()[0]
            if (verdict := gate.branch(f"{commit}^", commit)).files:
                yield title, verdict


def _both(limits: dict[str, int]) -> str:
    return f"{limits['function']}, {limits.get('class', '-')}"


@click.command()
@click.argument("checkouts", nargs=-1, required=True, type=click.Path(True, path_type=Path))
@click.option("--commits", default=300, show_default=True)
@click.option("--tolerance", type=float)
@click.option("--show", is_flag=True, help="Print each blocked commit's findings.")
def main(checkouts: tuple[Path, ...], commits: int, tolerance: float | None, show: bool) -> None:
    """Check each recent commit against its parent, and count those that would be blocked."""
    rows = ["| Project | Newest | Limits: function, class | Commits | Blocked |", "|---" * 5 + "|"]
    for checkout in checkouts:
        replayed = list(islice(source_commits(checkout, tolerance), commits))
        if not replayed:
            raise click.ClickException(f"no commit in {checkout} could be checked")
        blocked = [(title, verdict) for title, verdict in replayed if verdict.findings]
        for title, verdict in blocked if show else ():
            click.echo("\n".join([f"{checkout.name} {title}", *verdict_lines(verdict), ""]))
        newest, verdict = replayed[0]
        limits = "; ".join(map(_both, verdict.limits.values()))
        rows.append(
            f"| {checkout.resolve().name} | {newest.split()[0]} | {limits} | {len(replayed)} "
            f"| {len(blocked)} ({len(blocked) / len(replayed):.1%}) |"
        )
    click.echo("\n".join(rows))


if __name__ == "__main__":
    main()
