"""Where a change begins and ends, and whose it is."""

from dataclasses import dataclass, field

from faultrank.workspace.notices import Notice
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import Repository, ancestry, main_branch_point, pipeline_base


@dataclass(frozen=True)
class Extent:
    against: str
    base: str
    tip: str
    is_on_disk: bool  # it goes on from the tip to the working tree
    notices: list[Notice] = field(default_factory=list)

    def authors(self, workspace: Workspace) -> list[tuple[str, str]]:
        """Their names and addresses. A merge's author need not have written any of it."""
        repository = workspace.repository
        own = ancestry(repository, [self.tip, f"^{self.base}"], "--no-merges")
        records = workspace.journal(None, workspace.settings).records(own)
        authors = {(record.commit.author, record.commit.email) for record in records}
        return [*authors, *[repository.user()] * self.is_on_disk]


def find_extent(repository: Repository, from_ref: str | None, to_ref: str | None) -> Extent:
    named, is_on_disk = to_ref or "HEAD", not (to_ref or repository.is_bare)
    tip = repository.commit(named)
    if from_ref:
        return Extent(
            from_ref, repository.fork_point(pipeline_base(from_ref), named), tip, is_on_disk
        )
    if point := main_branch_point(repository, named):
        return Extent(point.branch, point.commit, tip, is_on_disk)
    cause = "found no main branch to compare with"
    if not is_on_disk:
        raise repository.refusal(f"{cause}: name one with --from-ref")
    text = (
        f"Reviewed only uncommitted work, having {repository.refusal(f'{cause}: see --from-ref')}."
    )
    return Extent("HEAD", tip, tip, True, [Notice(text)])
