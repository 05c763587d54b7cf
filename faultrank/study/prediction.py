"""Ranking the rows of a table."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank.study.tables.headings import RESULTS
from faultrank.study.tables.numbers import read_numbers
from faultrank.study.tables.reading import Source
from faultrank.study.tables.roles import NOT_USED, Choices
from faultrank.study.tables.sheet import Column
from faultrank.study.tables.table import Table, about, load_table
from faultrank_predictor import methods
from faultrank_predictor.arrays import Flags, Floats, Indices
from faultrank_predictor.classifiers import SUPERVISED, learner_for, stand_in_notes
from faultrank_predictor.errors import TableError
from faultrank_predictor.missing import fill_missing
from faultrank_predictor.names import PREDICTORS
from faultrank_predictor.percentiles import percentiles

# Not a version such as 1.10, nor a code such as 007.
_are_plain_integers = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,17})(?:\0(?!\Z)|\Z))++").fullmatch


@dataclass(frozen=True)
class RankedTable:
    table: Table
    risk: Floats
    flagged: Flags
    notes: list[str]

    def columns(self) -> dict[str, NDArray[Any]]:
        """The names, metrics and label in the input's order, then the results."""
        table, roles = self.table, self.table.roles
        shown = {*roles.names, *roles.metrics, roles.size, roles.label}
        shown |= {column for column, reason in roles.left_out.items() if reason == NOT_USED}
        columns = {c.name: _typed(table, c) for c in table.sheet.columns if c in shown}
        # `rank` leaves tied rows in the order in which `metrics` writes them.
        keys = [] if roles.is_ours else [columns[column.name] for column in roles.names]
        rank = np.empty(len(self.risk), dtype=np.intp)
        for rows in table.populations().values():
            rank[rows] = _ranks(self.risk[rows], [key[rows] for key in keys])
        columns.update(rank=rank, risk=self.risk.round(8), flagged=self.flagged.astype(np.int64))
        return columns

    def shown(self, top: int | None, is_brief: bool) -> dict[str, NDArray[Any]]:
        """With `top`, the riskiest rows of each population come first; 0 keeps them all."""
        columns, roles = self.columns(), self.table.roles
        if is_brief:
            kept = [column.name for column in (*roles.names, roles.size, roles.label) if column]
            columns = {name: columns[name] for name in (*kept, *RESULTS)}
        if not roles.names and (is_brief or top is not None):
            columns = {"row": np.arange(1, len(self.risk) + 1)} | columns
        if top is None:
            return columns
        rows = np.argsort(columns["rank"], kind="stable")
        rows = rows[columns["rank"][rows] <= top] if top else rows
        return {name: values[rows] for name, values in columns.items()}


def rank_table(
    source: Source,
    choices: Choices,
    predictor: str | None = None,
    cutoff: int = 50,
    classifier: Any = None,
    train: "Source | None" = None,
) -> RankedTable:
    predictor = predictor or ("consensus" if train is None else "kdc")
    _check_combination(predictor, classifier, has_training=train is not None)
    if train is not None:
        return _rank_supervised(source, choices, predictor, train)
    learner = None if classifier is None else learner_for(classifier)
    table = load_table(source, choices)
    X = table.oriented()
    risk, flagged = np.empty(len(X)), np.empty(len(X), dtype=np.bool_)
    notes = table.describe() + stand_in_notes([classifier])
    for population, rows in table.populations().items():
        with about(table.source):
            prediction = methods.predict(
                predictor, fill_missing(X[rows]), table.size(rows), cutoff=cutoff, learner=learner
            )
        risk[rows], flagged[rows] = prediction.risk, prediction.flagged
        found = [*_selections(predictor, prediction, table.metric_names), *prediction.notes]
        notes += [f"{population}: {note}" if population else note for note in found]
    return RankedTable(table, risk, flagged, notes)


def _check_combination(predictor: str, classifier: Any, has_training: bool) -> None:
    if predictor not in (known := (*PREDICTORS, *SUPERVISED)):
        raise TableError(f"unknown predictor {predictor!r}: choose from {', '.join(known)}")
    if predictor in SUPERVISED and not has_training:
        raise TableError(f"{predictor} learns from labels: give a labelled table with --train")
    if has_training and predictor not in SUPERVISED:
        raise TableError(f"{predictor} uses no labels, so it has no use for --train")
    if classifier is not None and predictor not in methods.CLASSIFIER_PREDICTORS:
        users = ", ".join(methods.CLASSIFIER_PREDICTORS)
        raise TableError(f"{predictor} has no use for --classifier, which is for {users}")


def _rank_supervised(
    source: Source, choices: Choices, predictor: str, train: Source
) -> RankedTable:
    learner = learner_for(predictor)
    training_choices = replace(choices, optional=[*choices.names, choices.size])
    training = load_table(train, training_choices, "training table")
    labels = training.labels()
    table = load_table(
        source,
        replace(choices, metrics=training.metric_names, optional=[*choices.ignore, choices.label]),
    )
    scores, flagged = training.train_and_score(learner, labels, table.matrix())
    risk = np.empty(len(scores))
    for rows in table.populations().values():
        risk[rows] = percentiles(scores[rows])
    notes = table.describe()
    notes += [f"trained {predictor} on {training.source}: {training.summary(labels)}"]
    notes += [f"{training.source}: {note}" for note in training.cautions()]
    return RankedTable(table, risk, flagged, notes + stand_in_notes([predictor]))


def _selections(predictor: str, prediction: methods.Prediction, metrics: list[str]) -> list[str]:
    return [
        f"{name.upper()} selected: {', '.join(metrics[at] for at in vote.selected)}"
        for name, vote in (prediction.votes or {predictor: prediction}).items()
        if vote.selected
    ]


def _ranks(risk: Floats, names: list[NDArray[Any]]) -> Indices:
    """1 for the riskiest row. Rows of equal risk go by their names, and then their order."""
    order = np.argsort(-risk, kind="stable")
    same = np.diff(risk[order]) == 0
    # Comparing text is slow, so only the tied rows are sorted again.
    is_tied = np.append(same, False) | np.append(False, same)
    tied = order[is_tied]
    order[is_tied] = tied[np.lexsort([*(name[tied] for name in reversed(names)), -risk[tied]])]
    ranks = np.empty_like(order)
    ranks[order] = np.arange(1, len(order) + 1)
    return ranks


def _typed(table: Table, column: Column) -> NDArray[Any]:
    """Numbers as numbers, and names as they were written."""
    if not isinstance(column.cells, str):
        return column.cells
    numbers = table.roles.numbers.get(column)
    if numbers is None and column in table.roles.names:
        if _are_plain_integers(column.cells):
            return np.array(column.texts(), dtype=np.int64)
    elif numbers is None and column.is_numeric:
        with suppress(TableError):  # nothing was predicted from it, so its text will do
            numbers = read_numbers(table.sheet, [column], table.choices.decimal)[0]
    if numbers is None:
        return np.array(column.texts(), dtype=object)
    is_whole = (numbers == np.rint(numbers)).all() and np.abs(numbers).max() < 2**53
    return numbers.astype(np.int64) if is_whole else numbers
