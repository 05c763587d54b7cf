"""The options of the commands that read tables."""

from collections.abc import Iterable
from functools import wraps
from typing import Any

import click

from faultrank.commands.options.output import Callback
from faultrank.study.tables.numbers import DECIMAL_MARKS
from faultrank.study.tables.roles import Choices

_OPTIONS = (
    ("names", "COLUMNS", "Columns that identify a row, and are not metrics."),
    ("metrics", "COLUMNS", "Predict from these columns only."),
    ("ignore", "COLUMNS", "Columns to leave out."),
    ("label", "COLUMN", "The column that says which rows are defective."),
    ("size", "COLUMN", "The column with lines of code."),
    ("defective", "VALUE", "The label's value for a defective row."),
    ("sheet", "NAME", "The sheet of a workbook."),
)


def split_commas(values: Iterable[str]) -> list[str]:
    """The items of an option that may be repeated, or hold a list."""
    return [item.strip() for value in values for item in value.split(",") if item.strip()]


def table_options(callback: Callback) -> Callback:
    """Options that override what is worked out about a table, passed on as `choices`."""

    @wraps(callback)
    def with_choices(decimal: str | None, **others: Any) -> Any:
        given: dict[str, Any] = {
            name: split_commas(others.pop(name)) if kind == "COLUMNS" else others.pop(name)
            for name, kind, _ in _OPTIONS
        }
        return callback(choices=Choices(**given, decimal=decimal), **others)

    decorated = click.option(
        "--decimal",
        type=click.Choice(list(DECIMAL_MARKS), case_sensitive=False),
        help="The decimal mark, where the numbers leave it open.",
    )(with_choices)
    for name, kind, summary in reversed(_OPTIONS):
        option = click.option(f"--{name}", metavar=kind, multiple=kind == "COLUMNS", help=summary)
        decorated = option(decorated)
    return decorated
