"""Labelled tables, reduced to what evaluation needs."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from faultrank.study.tables.reading import STANDARD_INPUT, Source
from faultrank.study.tables.roles import Choices
from faultrank.study.tables.table import Table, load_table
from faultrank_predictor.arrays import Flags, Floats
from faultrank_predictor.errors import TableError


@dataclass(frozen=True)
class Dataset:
    name: str
    metrics: list[str]
    X: Floats
    """With NaN for each gap, so that cross-validation can fill it from the training folds."""
    size: Floats | None
    labels: Flags


def load_datasets(
    sources: list[tuple[str | None, Source]], choices: Choices
) -> tuple[list[Dataset], list[str]]:
    """The datasets, and notes on how they were read. A source with no name takes its file's."""
    datasets, notes, refusals = [], [], []
    for name, (_, source) in zip(_names(sources), sources, strict=True):
        table = load_table(source, choices, name)
        labels = table.labels()
        notes.append(f"{name}: {table.summary(labels)}")
        notes += (
            table.describe() if len(sources) == 1 else [f"{name}: {n}" for n in table.cautions()]
        )
        for dataset in _populations(name, table, labels):
            if dataset.labels.any() and not dataset.labels.all():
                datasets.append(dataset)
            else:
                lacking = "clean" if dataset.labels.any() else "defective"
                refusals.append(f"{dataset.name}: no row is {lacking}, so nothing can be measured")
    if not datasets:
        raise TableError(refusals[0] if refusals else "there is no table to evaluate")
    return datasets, notes + refusals


def _names(sources: list[tuple[str | None, Source]]) -> list[str]:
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


def _populations(name: str, table: Table, labels: Floats) -> Iterator[Dataset]:
    X = table.matrix()
    for release, members in table.populations().items():
        rows = np.arange(len(X))[members]
        rows = rows[~np.isnan(labels[rows])]
        title = f"{name} {release}".rstrip()
        yield Dataset(title, table.metric_names, X[rows], table.size(rows), labels[rows] > 0)
