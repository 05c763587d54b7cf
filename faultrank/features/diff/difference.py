"""`diff`: ranking two revisions of a project, to compare them."""

from dataclasses import dataclass

from faultrank.features.diff.comparison import Comparison, compare_rankings
from faultrank.features.rank.ranking import rank_project
from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Repository


@dataclass(frozen=True)
class Difference:
    old_label: str
    new_label: str
    comparison: Comparison
    notices: list[Notice]


def diff(workspace: Workspace, old: str, new: str | None) -> Difference:
    """Without `new`, the old revision is compared with the working tree."""
    remarks, old_label = workspace.without_database(), old
    if new is None and ".." in old:
        old, old_label, new = _ends_of_range(workspace.repository, old)
    span = workspace.delta(workspace.at(old, old_label), workspace.at(new))
    ranking = rank_project(span.new)
    notices = [*span.new.notices, *span.notices, *remarks, *ranking.notices]
    return Difference(
        old_label, span.new.label, compare_rankings(workspace, span, ranking), notices
    )


def _ends_of_range(repository: Repository, span: str) -> tuple[str, str, str]:
    """The old revision, its label and the new one, read as `git diff` reads `A..B` and `A...B`."""
    dots = "..." if "..." in span else ".."
    old, new = (end or "HEAD" for end in span.split(dots, 1))
    if dots == "..":
        return old, old, new
    base = repository.fork_point(old, new)
    return base, f"{base[:10]} (the merge base)", new
