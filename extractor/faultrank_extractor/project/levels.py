"""The metric table of each level of a linked project."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from faultrank_extractor.languages.catalogue import LANGUAGES, have_classes
from faultrank_extractor.metrics import basic, registry
from faultrank_extractor.metrics.basic import Columns
from faultrank_extractor.metrics.coupling import count_outside_calls, coupling
from faultrank_extractor.metrics.inheritance import inheritance
from faultrank_extractor.model.arrays import Ints, ints, largest_by, total_by
from faultrank_extractor.model.facts import Count
from faultrank_extractor.model.spelling import tidy_parameters
from faultrank_extractor.model.vocabulary import ENTRY_BITS, count_distinct
from faultrank_extractor.project.linked import LinkedProject, check_size

Table = dict[str, NDArray[Any]]

_LINES = [Count.LOC, Count.SLOC, Count.BLANK_LINES]


def build_table(project: LinkedProject, level: str) -> Table:
    """The columns that name each row, then the level's metrics in the registry's order."""
    names, columns = {"class": _classes, "function": _functions, "file": _files}[level](project)
    if level != "class" and not have_classes(file.language for file in project.files):
        columns |= _with_gaps(columns, names["language"])
    return names | {name: columns[name] for name in registry.columns(level)}


def extended(table: Table, more: Table) -> Table:
    """The table with further columns, which go before those that must be last."""
    last = {name: table[name] for name in registry.LAST_COLUMNS if name in table}
    return {name: column for name, column in table.items() if name not in last} | more | last


def _classes(project: LinkedProject) -> tuple[Table, Columns]:
    from concurrent.futures import ThreadPoolExecutor  # most commit hooks end before this

    # Linking and lookups are Python. The rest is mostly arrays, which need not hold its lock.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(lambda: project.units.vocabulary)
        classes = project.members.classes
        rest = beside.submit(_counted_columns, project)
        columns = coupling(*project.use_pairs, len(classes)) | rest.result()
    return _identify(project, project.members.class_units, [c.name for c in classes]), columns


def _counted_columns(project: LinkedProject) -> Columns:
    """Those of classes for which no name is looked up."""
    members, counts = project.members, project.units.counts
    keys = members.keys  # first, since the lookups need them too
    classes, rows = members.classes, len(members.classes)
    lines = [total_by(members.part_rows, counts[c, members.part_units], rows) for c in _LINES]
    cc = 1 + counts[Count.DECISIONS, members.method_units]
    nom = ints([len(c.public_methods) + len(c.other_methods) for c in classes])
    columns = {
        **_summed(project, members.row, lines, keys),
        **basic.complexity("wmc", members.method_rows, cc, rows),
        **basic.cognitive(members.method_rows, counts[Count.COGNITIVE, members.method_units], rows),
        **inheritance(classes),
        **project.cohesion.columns(),
        "nom": nom,
        "npm": ints([len(linked.public_methods) for linked in classes]),
        "rfc": nom + count_outside_calls(members, list(project.linkers.values())),
    }
    columns["mi"] = basic.maintainability(columns, "wmc")
    return columns


def _functions(project: LinkedProject) -> tuple[Table, Columns]:
    units, functions = project.units.function_units, project.units.functions
    counts = project.units.counts[:, units]
    columns = {
        **basic.size(*counts[[*_LINES, Count.STATEMENTS]]),
        **basic.halstead(*counts[Count.OPERATORS : Count.DISTINCT_OPERANDS + 1]),
        "params": ints([function.parameter_count for function in functions]),
        "cc": 1 + counts[Count.DECISIONS],
        "max_nesting": counts[Count.NESTING],
        "cognitive": counts[Count.COGNITIVE],
    }
    columns["mi"] = basic.maintainability(columns, "cc")
    linker_of = [project.linkers[file.language] for file in project.files]
    places = zip(project.units.file[units].tolist(), units.tolist(), functions, strict=True)
    names = [linker_of[file].function_name(unit, function) for file, unit, function in places]
    parameters = _texts([tidy_parameters(function.parameters) for function in functions])
    return _identify(project, units, names) | {"parameters": parameters}, columns


def _files(project: LinkedProject) -> tuple[Table, Columns]:
    units, rows = project.units, len(project.files)
    check_size(rows, "files")
    tops, function_files = ints(units.tops), units.file[units.function_units]
    keys = np.sort(units.for_each_entry(units.file << ENTRY_BITS) | units.vocabulary)

    # Top-level code is one more body, if it decides anything.
    decisions = units.counts[Count.DECISIONS]
    in_functions = decisions[units.function_units]
    top_level = total_by(units.file, decisions, rows) - total_by(function_files, in_functions, rows)
    body_files = np.concatenate([function_files, np.flatnonzero(top_level)])
    cc = 1 + np.concatenate([in_functions, top_level[top_level > 0]])
    outermost = np.concatenate([tops, units.function_units[units.outer_functions() < 0]])
    imported = [
        set(project.linkers[file.language].imported_files(number)) - {number}
        for number, file in enumerate(project.files)
    ]
    columns = {
        **_summed(project, units.file, list(units.counts[_LINES][:, tops]), keys),
        **basic.complexity("cc", body_files, cc, rows),
        **basic.cognitive(units.file[outermost], units.counts[Count.COGNITIVE, outermost], rows),
        "functions": np.bincount(function_files, minlength=rows),
        "fan_in": np.bincount(ints([f for files in imported for f in files]), minlength=rows),
        "fan_out": ints([len(files) for files in imported]),
    }
    columns["mi"] = basic.maintainability(columns, "cc")
    return _identify(project, tops, [file.path for file in project.files]), columns


def _identify(project: LinkedProject, units: Ints, names: list[str]) -> Table:
    files = project.units.file[units]
    return {
        "language": _texts([file.language for file in project.files])[files],
        "path": _texts([file.path for file in project.files])[files],
        "line": project.units.counts[Count.LINE, units],
        "name": _texts(names),
    }


def _summed(project: LinkedProject, row: Ints, lines: list[Ints], keys: Ints) -> Columns:
    """The columns of rows that are made of many units; `row` is that of each unit, or -1."""
    rows, counts = len(lines[0]), project.units.counts[:, row >= 0]
    row = row[row >= 0]
    statements, operators, operands = (
        total_by(row, counts[count], rows)
        for count in (Count.STATEMENTS, Count.OPERATORS, Count.OPERANDS)
    )
    return {
        **basic.size(lines[0], lines[1], lines[2], statements),
        **basic.halstead(operators, operands, *count_distinct(keys, rows)),
        "max_nesting": largest_by(row, counts[Count.NESTING], rows),
    }


def _with_gaps(columns: Columns, languages: NDArray[np.object_]) -> Columns:
    """With NaN for each metric that a row's language does not give."""
    gapped = columns.copy()
    for language in set(languages):
        for name in columns.keys() & LANGUAGES[language].gaps:
            gapped[name] = np.where(languages == language, np.nan, gapped[name])
    return gapped


def _texts(values: list[str]) -> NDArray[np.object_]:
    return np.array(values, dtype=object)
