"""`rank`: the rows to list."""

from dataclasses import dataclass

from faultrank.features.rank.budget import rows_to_review
from faultrank.features.rank.ranking import Ranking, rank_however_few, rank_project, with_coverage
from faultrank.wording import plural
from faultrank.workspace.notices import Notice
from faultrank.workspace.revision import Revision
from faultrank.workspace.workspace import Workspace
from faultrank_extractor import InputError, Table


@dataclass(frozen=True)
class Listing:
    ranking: Ranking
    rows: list[int]
    budget: int | None
    notices: list[Notice]
    revision: Revision

    def columns(self) -> Table:
        return self.ranking.columns(self.rows)


def rank(
    workspace: Workspace,
    top: int | None = None,
    budget: int | None = None,
    level: str | None = None,
) -> Listing:
    """The riskiest rows or, with a `budget` of lines, those most worth reading within it."""
    if budget is not None and budget < 1:
        raise InputError(f"budget must be at least 1, not {budget}")
    revision = workspace.now(exact=True)
    ranking = revision.once(_ranking, level or workspace.settings.chosen_level)
    rows = rows_to_review(ranking, budget) if budget else ranking.shown_in_order()
    notices = revision.notices + ranking.notices
    return Listing(ranking, rows[: top or None], budget, notices, revision)


def _ranking(revision: Revision, level: str | None) -> Ranking:
    ranking, location = rank_project(revision, level), revision.snapshot.location
    if not ranking.shown.any() and not level and revision.shown("function").any():
        why = Notice(f"{location} has no classes, so its functions are listed.")
        ranking = rank_however_few(revision, "function")
        ranking.notices.append(why)
    if not ranking.shown.any():
        raise InputError(f"{location} has no {plural(ranking.level)}: see --level")
    return with_coverage(ranking, revision)
