"""Reading a table from a file, standard input or a DataFrame. Its content tells its format."""

import codecs
import json
import os
import re
from typing import TYPE_CHECKING, Any, TypeAlias

import click
import msgspec
import numpy as np

from faultrank.study.tables.arff import is_arff, read_arff
from faultrank.study.tables.delimited import read_delimited
from faultrank.study.tables.sheet import MAX_BYTES, SEPARATOR, Column, Sheet, check_size
from faultrank_predictor.errors import TableError
from faultrank_predictor.extras import require

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"

STANDARD_INPUT = "-"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_is_json = re.compile(r"\s*\[\s*[{\]]").match


def read_sheet(source: Source, sheet_name: str | None = None) -> Sheet:
    if not isinstance(source, str | os.PathLike):
        return _from_frame(source)
    data = _read_bytes(os.path.expanduser(source))
    if data.startswith(_WORKBOOK_STARTS):
        from faultrank.study.tables.workbook import read_workbook

        return read_workbook(data, sheet_name)
    if data.startswith(b"PAR1"):
        return _read_parquet(data)
    text = _decode(data)
    del data
    if is_arff(text):
        return read_arff(text)
    return _read_json(text) if _is_json(text) else read_delimited(text)


def read_text(path: str) -> str:
    return _decode(_read_bytes(path))


def _read_bytes(path: str) -> bytes:
    try:
        size = 0 if path == STANDARD_INPUT else os.path.getsize(path)
        check_size(size=size)
        with click.open_file(path, "rb") as stream:
            data: bytes = stream.read((size or MAX_BYTES) + 1)  # a pipe has no size
    except OSError as error:
        raise TableError(f"cannot read it: {error.strerror}") from error
    check_size(size=len(data))
    return data


def _as_windows_1252(error: Any) -> tuple[str, int]:
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cp1252", _as_windows_1252)


def _decode(data: bytes) -> str:
    """A table has too few words to guess an encoding by: what is not Unicode is Excel's."""
    text = data.decode(json.detect_encoding(data), errors="cp1252")
    if SEPARATOR in text or "\0" < text < "\t":  # no text starts with a control character
        raise TableError("it is not a spreadsheet, Parquet, or text in Unicode or Windows-1252")
    return text


def _read_json(text: str) -> Sheet:
    try:
        rows = msgspec.json.decode(text, type=list[dict[str, int | float | str | bool | None]])
    except msgspec.DecodeError as error:
        raise TableError(f"it is not a JSON array of flat objects: {error}") from error
    names = dict.fromkeys(name for row in rows for name in row)
    check_size(len(rows), len(names))
    columns = [Column.of(name, (row.get(name) for row in rows)) for name in names]
    return Sheet(columns, range(1, len(rows) + 1), "row")


def _read_parquet(data: bytes) -> Sheet:
    require("pyarrow", "parquet", "Parquet")
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        return _from_frame(file.read().to_pandas())
    except (pyarrow.ArrowException, OSError) as error:
        raise TableError(f"it is not Parquet that can be read: {error}") from error


def _from_frame(frame: "pd.DataFrame") -> Sheet:
    check_size(*frame.shape)
    columns = [_column(str(name), series) for name, series in frame.items()]
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        levels = frame.index.to_frame().items()
        columns[:0] = [_column(str(name or "index"), s.astype(object)) for name, s in levels]
    return Sheet(columns, range(1, len(frame) + 1), "row")


def _column(name: str, series: "pd.Series[Any]") -> Column:
    if series.dtype.kind not in "iuf":
        return Column.of(name, series.astype(object).where(series.notna(), ""))
    numbers = series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
    return Column(name, numbers)
