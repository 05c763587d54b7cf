"""A table whose columns have roles, ready for a predictor."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from faultrank.study.tables import headings
from faultrank.study.tables.kinds import mixed_kinds
from faultrank.study.tables.labels import is_surely_label, read_label
from faultrank.study.tables.reading import STANDARD_INPUT, Source, read_sheet
from faultrank.study.tables.roles import LEAK, Choices, Roles, assign_roles
from faultrank.study.tables.sheet import Column, Sheet
from faultrank.study.tables.totals import without_totals
from faultrank_predictor import supervised
from faultrank_predictor.arrays import Flags, Floats, Indices
from faultrank_predictor.errors import TableError
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.model import Learner


@dataclass(frozen=True)
class Table:
    source: str
    sheet: Sheet
    roles: Roles
    choices: Choices

    @property
    def metric_names(self) -> list[str]:
        return [column.name for column in self.roles.metrics]

    def matrix(self) -> Floats:
        """Rows by metrics, with NaN for each gap."""
        return np.array([self.roles.numbers[column] for column in self.roles.metrics]).T

    def oriented(self) -> Floats:
        """The matrix with higher values always the more suspect, for predictors with no labels."""
        X = self.matrix()
        safer = list(map(headings.is_higher_safer, self.metric_names))
        X[:, safer] = np.nanmax(X[:, safer], axis=0) - X[:, safer]
        return X

    def size(self, rows: Indices | slice) -> Floats | None:
        if self.roles.size is None:
            return None
        return fill_missing(self.roles.numbers[self.roles.size][rows, None])[:, 0]

    def labels(self) -> Floats:
        """1 for defective, 0 for clean, NaN for a row with no label."""
        with about(self.source):
            label, is_guessed = self.roles.label, self.choices.label is None
            if label is None:
                raise TableError("no column says which rows are defective: name one with --label")
            if is_guessed and not is_surely_label(label):
                raise TableError(
                    f"column {label.name!r} may be the label: if so, give it as --label"
                )
            labels = read_label(self.sheet, label, self.choices.defective)
            for rival, reason in self.roles.left_out.items():
                if is_guessed and reason == LEAK and headings.is_label(rival.name):
                    for row in np.flatnonzero(abs(read_label(self.sheet, rival) - labels) > 0):
                        raise TableError(
                            f"{self.sheet.place(int(row), rival)} disagrees with {label.name!r} on "
                            "whether the row is defective: choose the label with --label"
                        )
            return labels

    def train_and_score(self, learner: Learner, labels: Floats, X: Floats) -> tuple[Floats, Flags]:
        """The scores and flags of X, learnt from those of our rows that have a label."""
        known = ~np.isnan(labels)
        with about(self.source):
            for column in self._kinds:
                raise TableError(f"column {column.name!r} mixes kinds of row: train on one kind")
            return supervised.train_and_score(learner, self.matrix()[known], labels[known] > 0, X)

    @cached_property
    def _kinds(self) -> dict[Column, list[str]]:
        names = [] if self.roles.is_ours else self.roles.names
        return {column: kinds for column in names if (kinds := mixed_kinds(column))}

    def populations(self) -> dict[str, Indices | slice]:
        """The rows that are ranked together: each kind, or each release of our own tables."""
        names = self.roles.names if self.roles.is_ours else []
        releases = [column.texts() for column in names if column.name.casefold() == "release"]
        rows: dict[str, list[int]] = {}
        for row, key in enumerate(zip(*releases, *self._kinds.values(), strict=True)):
            rows.setdefault(" ".join(key), []).append(row)
        return {key: np.array(members) for key, members in rows.items()} or {"": slice(None)}

    def describe(self) -> list[str]:
        """What was taken as what, and what was left out or filled in."""
        return [*self._listings().values(), *self.cautions()]

    def summary(self, labels: Floats) -> str:
        """One line on a labelled table."""
        listings, unlabelled = self._listings(), np.isnan(labels).sum()
        parts = [
            f"{len(labels) - unlabelled} rows, {np.nansum(labels):.0f} defective",
            f"{unlabelled} with no label left out" if unlabelled else "",
            f"{len(self.roles.metrics)} metrics",
            *map(listings.get, ("label", "size", f"left out ({LEAK})")),
        ]
        return "; ".join(filter(None, parts))

    def _listings(self) -> dict[str, str]:
        roles = self.roles
        groups = {"names": roles.names, "metrics": roles.metrics}
        for role, one in (("size", roles.size), ("label", roles.label)):
            groups[role] = [one] if one else []
        for column, reason in roles.left_out.items():
            groups.setdefault(f"left out ({reason})", []).append(column)
        names = {role: ", ".join(column.name for column in group) for role, group in groups.items()}
        return {role: f"{role}: {listed or 'none'}" for role, listed in names.items()}

    def cautions(self) -> list[str]:
        """What was filled in or passed over."""
        roles, lines = self.roles, []
        gaps = {column.name: np.isnan(roles.numbers[column]).sum() for column in roles.metrics}
        if total := sum(gaps.values()):
            where = ", ".join(f"{count} in {name}" for name, count in gaps.items() if count)
            lines.append(f"missing values, each replaced by a median: {total} ({where})")
        for column, kinds in self._kinds.items():
            mixed = ", ".join(dict.fromkeys(kinds))
            lines.append(f"column {column.name!r} mixes kinds ({mixed}): each is ranked by itself")
        if safer := list(filter(headings.is_higher_safer, self.metric_names)):
            lines.append(f"higher is safer, not riskier, in: {', '.join(safer)}")
        return lines + self.sheet.notes


def load_table(source: Source, choices: Choices | None = None, name: str = "table") -> Table:
    """`name` stands for a DataFrame in messages."""
    choices = choices or Choices()
    if isinstance(source, str | os.PathLike):
        name = "standard input" if source == STANDARD_INPUT else os.fspath(source)
    with about(name):
        sheet = read_sheet(source, choices.sheet)
        if len(sheet.lines) < 2:
            raise TableError(f"ranking needs at least 2 rows, and it has {len(sheet.lines)}")
        sheet = replace(sheet, columns=_uniquely_named(sheet.columns))
        sheet = without_totals(sheet, choices.decimal)
        return Table(name, sheet, assign_roles(sheet, choices), choices)


@contextmanager
def about(source: str) -> Iterator[None]:
    """Puts the table's name before any refusal."""
    try:
        yield
    except TableError as error:
        raise TableError(f"{source}: {error}") from error


def _uniquely_named(columns: list[Column]) -> list[Column]:
    """A second `name` becomes `name_2`. A column with no heading is dropped if it is empty."""
    named: dict[str, Column] = {}
    for position, column in enumerate(columns, start=1):
        if column.name or column.sample:
            name = base = column.name or f"unnamed_{position}"
            copies = 1
            while name.casefold() in named:
                copies += 1
                name = f"{base}_{copies}"
            named[name.casefold()] = replace(column, name=name)
    return list(named.values())
