"""How a revision's functions and classes rank."""

from functools import cached_property

from faultrank.features.rank.ranking import Ranking, rank_however_few
from faultrank.workspace.revision import Revision
from faultrank_extractor import name_parts


class Standing:
    """Rows are those of the revision's functions."""

    def __init__(self, revision: Revision) -> None:
        self._revision, self._project = revision, revision.project

    def rank(self, row: int) -> int:
        return int(self._functions.rank[row])

    def is_flagged(self, row: int) -> bool:
        return bool(self._functions.flagged[row])

    def past_fixes(self, row: int | None) -> int | None:
        own = self._functions.own
        return None if own is None else 0 if row is None else int(own.fixes[row])

    def owner(self, row: int) -> tuple[str, int] | None:
        """The name and rank of the class that a function is in."""
        owner = int(self._project.members.row[self._project.units.function_units[row]])
        return self._class(owner) if owner >= 0 else None

    def class_of(self, name: str, path: str) -> tuple[str, int] | None:
        """As `owner`, for a function that the revision lacks."""
        members, scope = self._project.members, name_parts(name)[:-1]
        is_there = self._project.units.file[members.part_units] == self._project.file_numbers.get(
            path, -1
        )
        rows = members.part_rows[is_there].tolist()
        return next(
            (self._class(r) for r in rows if name_parts(members.classes[r].name) == scope), None
        )

    def _class(self, row: int) -> tuple[str, int]:
        return self._project.members.classes[row].name, int(self._classes.rank[row])

    @cached_property
    def _functions(self) -> Ranking:
        return rank_however_few(self._revision, "function")

    @cached_property
    def _classes(self) -> Ranking:
        return rank_however_few(self._revision, "class")
