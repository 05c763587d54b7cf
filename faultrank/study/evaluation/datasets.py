"""Labelled tables, reduced to what evaluation needs."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultrank.study.tables.numbers import read_numbers
from faultrank.study.tables.reading import STANDARD_INPUT, Source
from faultrank.study.tables.roles import Choices
from faultrank.study.tables.table import Table, load_table
from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError
from faultrank_predictor.methods import top_tenth

_VERSION = re.compile(r"[-_@ ]?v?\d+(\.\d+)+.*")


@dataclass(frozen=True)
class Dataset:
    name: str
    metrics: list[str]
    X: Floats
    """With NaN for each gap, so that cross-validation can fill it from the training folds."""
    size: Floats | None
    labels: Flags
    orders: dict[str, tuple[Floats, Flags]]
    """The scores and flags that a back-test's export has recorded."""
    project: str
    """The same for the releases of one project."""


def load_datasets(
    sources: Sequence[tuple[str | None, Source]], choices: Choices
) -> tuple[list[Dataset], list[str]]:
    """The datasets, and notes on how they were read. A source with no name takes its file's."""
    datasets, notes, refusals = [], [], []
    projects: dict[str, set[str]] = {}
    for name, (_, source) in zip(_names(sources), sources, strict=True):
        table = load_table(source, choices, name)
        labels = table.labels()
        notes.append(f"{name}: {table.summary(labels)}")
        notes += (
            table.describe() if len(sources) == 1 else [f"{name}: {n}" for n in table.cautions()]
        )
        for dataset in _populations(name, _project(name, table, projects), table, labels):
            if dataset.labels.any() and not dataset.labels.all():
                datasets.append(dataset)
            else:
                lacking = "clean" if dataset.labels.any() else "defective"
                refusals.append(f"{dataset.name}: no row is {lacking}, so nothing can be measured")
    if not datasets:
        raise TableError(refusals[0] if refusals else "there is no table to evaluate")
    return datasets, notes + refusals


def _names(sources: Sequence[tuple[str | None, Source]]) -> list[str]:
    """Each file's stem, or its path where stems collide."""
    paths = [
        os.fspath(source) if isinstance(source, str | os.PathLike) else f"table {number}"
        for number, (_, source) in enumerate(sources, start=1)
    ]
    stems = Counter(Path(path).stem for path in paths)
    names = [
        name or (Path(path).stem if stems[Path(path).stem] == 1 else path)
        for (name, _), path in zip(sources, paths, strict=True)
    ]
    for name, count in Counter(names).items():
        if count > 1:
            raise TableError(f"{name} is given twice, which would count its results twice")
    return ["standard input" if name == STANDARD_INPUT else name for name in names]


def _project(name: str, table: Table, known: dict[str, set[str]]) -> str:
    """An earlier table's project if most rows' names are in it, else this name less its version."""
    texts = (set(column.texts()) for column in table.roles.names if not column.is_numeric)
    rows = max(texts, key=len, default=set())
    if 10 * len(rows) < len(table.sheet.lines):  # too few to be the rows' own names
        rows = set()
    alike = (project for project, seen in known.items() if 2 * len(rows & seen) > len(rows))
    project = next(alike, _VERSION.sub("", name) or name)
    known.setdefault(project, set()).update(rows)
    return project


def _populations(name: str, project: str, table: Table, labels: Floats) -> Iterator[Dataset]:
    X, recorded = table.oriented(), _recorded(table)
    for population, members in table.populations().items():
        rows = np.arange(len(X))[members]
        rows = rows[~np.isnan(labels[rows])]
        yield Dataset(
            f"{name} {population}".rstrip(),
            table.metric_names,
            X[rows],
            table.size(rows),
            labels[rows] > 0,
            dict(_orders({heading: values[rows] for heading, values in recorded.items()})),
            project if table.roles.is_ours else f"{project} {population}".rstrip(),
        )


def _recorded(table: Table) -> dict[str, Floats]:
    """The results of `rank`. Those of `predict` have the same headings, but no reasons."""
    by_name = {column.name.casefold(): column for column in table.sheet.columns}
    recorded = {}
    for name in by_name.keys() & {"rank", "flagged", "activity"} if "reasons" in by_name else ():
        with suppress(TableError):  # a method that needs the column will say that it has none
            (recorded[name],) = read_numbers(table.sheet, [by_name[name]], table.choices.decimal)
    return recorded


def _orders(recorded: dict[str, Floats]) -> Iterator[tuple[str, tuple[Floats, Flags]]]:
    whole = {name: values for name, values in recorded.items() if not np.isnan(values).any()}
    if "rank" in whole and "flagged" in whole:
        yield "default", (-whole["rank"], whole["flagged"] > 0)
    if "activity" in whole:
        yield "activity", (whole["activity"], top_tenth(whole["activity"]))
