"""Reading a table from a file, standard input or a DataFrame. Its content tells its format."""

import os
import re
import sys
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, TypeAlias

import msgspec
import numpy as np
from charset_normalizer import from_bytes

from faultrank.study.tables.arff import is_arff, read_arff
from faultrank.study.tables.delimited import read_delimited
from faultrank.study.tables.sheet import (
    MAX_BYTES,
    SEPARATOR,
    Column,
    Sheet,
    check_bytes,
    check_size,
    text_column,
)
from faultrank_predictor.errors import TableError
from faultrank_predictor.extras import require

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame"

STANDARD_INPUT = "-"
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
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
        check_bytes(size)
        with (
            nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open(path, "rb") as stream
        ):
            data = stream.read((size or MAX_BYTES) + 1)  # a pipe has no size
    except OSError as error:
        raise TableError(f"cannot read it: {error.strerror}") from error
    check_bytes(len(data))
    return data


def _decode(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100)
    # A table has too few words to judge an encoding by, so text that is valid UTF-8 is UTF-8.
    for match in sorted(matches, key=lambda match: match.encoding != "utf_8"):
        if SEPARATOR not in str(match):
            return str(match)
    raise TableError("it is not a spreadsheet, Parquet, or text in Unicode or Windows-1252")


def _read_json(text: str) -> Sheet:
    try:
        rows = msgspec.json.decode(text, type=list[dict[str, int | float | str | bool | None]])
    except msgspec.DecodeError as error:
        raise TableError(f"it is not a JSON array of flat objects: {error}") from error
    names = dict.fromkeys(name for row in rows for name in row)
    check_size(len(rows), len(names))
    columns = [text_column(name, (row.get(name) for row in rows)) for name in names]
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
    columns = [_from_series(str(name), series) for name, series in frame.items()]
    if frame.index.name is not None or frame.index.dtype.kind not in "iu":
        levels = frame.index.to_frame().items()
        columns[:0] = [_as_text(str(name or "index"), series) for name, series in levels]
    return Sheet(columns, range(1, len(frame) + 1), "row")


def _from_series(name: str, series: "pd.Series[Any]") -> Column:
    if series.dtype.kind not in "iuf":
        return _as_text(name, series)
    return Column(
        name, series.to_numpy(float, na_value=np.nan) if series.hasnans else series.to_numpy()
    )


def _as_text(name: str, series: "pd.Series[Any]") -> Column:
    return text_column(name, series.astype(object).where(series.notna(), ""))
