"""Which columns name the rows, which are metrics, and which must never reach a predictor."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from faultrank.study.tables import headings
from faultrank.study.tables.labels import find_label, is_outcome, leaks, read_label
from faultrank.study.tables.numbers import read_numbers
from faultrank.study.tables.sheet import Column, Sheet, is_missing
from faultrank_extractor import MAY_HAVE_GAPS, PREDICTOR_COLUMNS
from faultrank_predictor.arrays import Floats
from faultrank_predictor.errors import TableError
from faultrank_predictor.size import plain_name, size_column

NOT_USED = "not used"
LEAK = "leaks the label"
_MIN_NUMBERED_ROWS = 10
_MIN_LEADING_NUMBERED_ROWS = 3


@dataclass(frozen=True)
class Choices:
    """What the user said about a table. Whatever is left unsaid is worked out."""

    names: Sequence[str] = ()
    metrics: Sequence[str] = ()
    label: str | None = None
    size: str | None = None
    ignore: Sequence[str] = ()
    defective: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    optional: Sequence[str | None] = ()
    """Columns named above that may be absent, because they were meant for another table."""


@dataclass(frozen=True)
class Roles:
    names: list[Column]
    metrics: list[Column]
    label: Column | None
    size: Column | None
    left_out: dict[Column, str]
    """Each other column, and why it is not used."""
    numbers: dict[Column, Floats]
    """The values of every column that was read as numbers."""
    is_ours: bool
    """Whether `faultrank metrics` wrote the table."""


def assign_roles(sheet: Sheet, choices: Choices) -> Roles:
    def find(*given: str | None) -> list[Column]:
        found = (_find(sheet, name, name in choices.optional) for name in given if name)
        return list(dict.fromkeys(column for column in found if column))

    names, chosen, sizes = find(*choices.names), find(*choices.metrics), find(choices.size)
    left_out = dict.fromkeys(find(*choices.ignore), "ignored")
    label = next(iter(find(choices.label)), None)
    _refuse_label_as_metric(label, chosen + sizes)
    free = [c for c in sheet.columns if c not in (*names, *chosen, *sizes, *left_out, label)]
    present = {column.name.casefold() for column in sheet.columns}
    ours = next((c for c in PREDICTOR_COLUMNS.values() if present >= {*c, "path", "name"}), ())
    is_ranking = bool(ours) or present >= {*headings.RESULTS, "activity"}
    findings = [c for c in free if is_ranking and plain_name(c.name) in headings.FINDINGS]
    labellike = [c for c in free if not headings.is_result(c.name) and c not in findings]
    label = label or find_label(labellike)
    candidates = []
    for column in (column for column in free if column is not label):
        if reason := _reason_to_leave_out(column):
            left_out[column] = reason
        elif column in findings:
            left_out[column] = NOT_USED
        elif headings.is_identifying(column.name) or not column.is_numeric or not column.sample:
            names.append(column)
        else:
            candidates.append(column)

    if not sizes and (at := size_column([c.name for c in chosen + candidates])) is not None:
        sizes = [(chosen + candidates)[at]]
    usable = {c.name.casefold(): c for c in sheet.columns if c in candidates or c in sizes}
    as_in_rank = [usable[name] for name in ours if name in usable and not _has_gaps(usable[name])]
    wanted = chosen or as_in_rank or list(usable.values())
    numeric = list(dict.fromkeys(wanted + sizes))
    left_out |= {column: NOT_USED for column in candidates if column not in numeric}
    numbers = dict(zip(numeric, read_numbers(sheet, numeric, choices.decimal), strict=True))

    suspects = [c for c in candidates if c in numbers and not headings.is_well_known_metric(c.name)]
    names += [c for c in suspects if _is_row_number(numbers[c], is_first=c is sheet.columns[0])]
    if label and suspects:
        with suppress(TableError):  # a command that needs the label will say so
            verdicts = read_label(sheet, label, choices.defective)
            left_out |= {column: LEAK for column in suspects if leaks(numbers[column], verdicts)}
    metrics = [column for column in wanted if column not in names and column not in left_out]
    if not metrics:
        raise TableError("it has no column of metrics")
    names.sort(key=sheet.columns.index)
    size = sizes[0] if sizes else None
    return Roles(names, metrics, label, size, left_out, numbers, bool(ours))


def _refuse_label_as_metric(label: Column | None, metrics: list[Column]) -> None:
    for column in metrics:
        if column is label or (label is None and headings.is_label(column.name)):
            remedy = "if the label is another column, name that with --label"
            raise TableError(f"the label {column.name!r} cannot be a metric; {remedy}")


def _reason_to_leave_out(column: Column) -> str | None:
    if headings.is_result(column.name) or column.name == "reasons":
        return "earlier result"
    if is_outcome(column):
        return LEAK
    # A function's parameter list is part of its name, even where every list is empty.
    return "empty" if column.name != "parameters" and not column.sample else None


def _find(sheet: Sheet, name: str, is_optional: bool) -> Column | None:
    for spell in (str, str.casefold, plain_name):
        found = [column for column in sheet.columns if spell(column.name) == spell(name)]
        if len(found) == 1:
            return found[0]
    if is_optional:
        return None
    close = get_close_matches(name, [column.name for column in sheet.columns], n=1)
    raise TableError(f"it has no column {name!r}" + (f"; is it {close[0]!r}?" if close else ""))


def _is_row_number(values: Floats, is_first: bool) -> bool:
    """Whether each of n consecutive whole numbers occurs once, in any order."""
    if len(values) < (_MIN_LEADING_NUMBERED_ROWS if is_first else _MIN_NUMBERED_ROWS):
        return False
    return bool(np.ptp(values) == len(values) - 1 and (np.diff(np.sort(values)) == 1).all())


def _has_gaps(column: Column) -> bool:
    """Whether it is one of our metrics that lizard could not give for some rows."""
    return column.name.casefold() in MAY_HAVE_GAPS and any(map(is_missing, set(column.texts())))
