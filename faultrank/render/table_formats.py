"""A dict of columns as an aligned table, CSV or JSON."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import click
import msgspec
from numpy.typing import NDArray

from faultrank.output import files, terminal
from faultrank.render.arff import arff_chunks
from faultrank.render.columns import Columns, as_array, is_numeric, slices
from faultrank.render.parquet import parquet_chunks

# A spreadsheet runs a cell that starts with one of these, or with their full-width forms.
_FORMULA_STARTS = tuple("=+-@\t\r\n\uff1d\uff0b\uff0d\uff20")
_NEEDS_QUOTES = re.compile('[",;\t\r\n]').search


def write_table(columns: Columns, output_format: str, output: Path | None) -> None:
    """Write `columns` in one of `formats.DATA_FORMATS`, to a file or to standard output."""
    if output_format == "table":
        files.write_lines(table_lines(columns), output)
    else:
        files.write(encoder_for(output_format)([columns]), output)


def write_tables(tables: Iterator[Columns], output_format: str, output: Path | None) -> None:
    """As `write_table`, for one or more tables with the same columns, each as it arrives."""
    tables = chain([next(tables)], tables)  # a refusal comes before any output
    if output_format == "table":
        blocks = ("\n".join([*table_lines(table), "", ""]) for table in tables)
        files.write((click.unstyle(block).encode() for block in blocks), output)
    else:
        files.write(encoder_for(output_format)(tables), output)


def encoder_for(output_format: str) -> Callable[[Iterable[Columns]], Iterator[bytes]]:
    """What turns tables with the same columns into one document of a format other than `table`."""
    known = {"csv": csv_chunks, "json": json_chunks, "arff": arff_chunks, "parquet": parquet_chunks}
    return known[output_format]


def table_lines(columns: Columns) -> list[str]:
    """A heading and one aligned line for each row, with numbers to the right."""
    arrays = [as_array(column) for column in columns.values()]
    rows = zip(*(map(_readable, array.tolist()) for array in arrays), strict=True)
    numeric = {at for at, array in enumerate(arrays) if is_numeric(array)}
    return terminal.align_under_heading([tuple(columns), *rows], right=numeric)


def csv_chunks(tables: Iterable[Columns]) -> Iterator[bytes]:
    """One CSV document from tables with the same columns, which may arrive one at a time."""
    for at, table in enumerate(tables):
        if at == 0:
            yield (",".join(map(_csv_cell, table)) + "\n").encode()
        for arrays in slices(table):
            parts: list[Iterable[str]] = []
            for are_numbers, run in groupby(arrays, is_numeric):
                if are_numbers:
                    parts.append(_csv_numbers(run))
                else:
                    parts.extend(map(_csv_cell, array.tolist()) for array in run)
            yield ("\n".join(map(",".join, zip(*parts, strict=True))) + "\n").encode()


def json_chunks(tables: Iterable[Columns]) -> Iterator[bytes]:
    """One JSON array, with an object on a line for each row of the tables."""
    encoder = msgspec.json.Encoder()
    separator = b"\n"
    yield b"["
    for table in tables:
        keys = {f"column{at}": name for at, name in enumerate(table)}
        row_type = msgspec.defstruct("Row", list(keys), rename=keys, gc=False)
        for arrays in slices(table):
            lines = encoder.encode_lines(map(row_type, *(array.tolist() for array in arrays)))
            yield separator + lines[:-1].replace(b"\n", b",\n")
            separator = b",\n"
    yield b"\n]\n"


def _csv_numbers(arrays: Iterable[NDArray[Any]]) -> list[str]:
    # A JSON array of numbers is a CSV row in brackets, and msgspec is far faster than `str`.
    rows = list(zip(*(array.tolist() for array in arrays), strict=True))
    return msgspec.json.encode(rows)[2:-2].decode().replace("null", "").split("],[")


def _csv_cell(value: object) -> str:
    if not isinstance(value, str):
        return "" if value is None or value != value else str(value)
    if value.startswith(_FORMULA_STARTS):
        value = "'" + value
    elif not _NEEDS_QUOTES(value):
        return value
    return '"' + value.replace('"', '""') + '"'


def _readable(value: object) -> str:
    if isinstance(value, float):
        return terminal.number(value)
    return "-" if value is None else str(value)
