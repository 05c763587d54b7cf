"""Tables as Parquet."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from faultrank.render.columns import Columns, as_array, is_numeric
from faultrank_predictor.extras import require


def parquet_chunks(tables: Iterable[Columns]) -> Iterator[bytes]:
    """One Parquet file, with a row group for each of the tables, which have the same columns."""
    require("pyarrow", "parquet", "Parquet")
    import pyarrow
    from pyarrow import parquet

    def arrow_column(cells: Any) -> Any:
        array = as_array(cells)
        return pyarrow.array(array, None if is_numeric(array) else "string", from_pandas=True)

    buffer, writer = io.BytesIO(), None
    for table in tables:
        group = pyarrow.table({name: arrow_column(cells) for name, cells in table.items()})
        writer = writer or parquet.ParquetWriter(buffer, group.schema)
        writer.write_table(group.cast(writer.schema))
        yield buffer.getvalue()
        buffer.seek(0)  # the writer keeps its own count of the bytes written
        buffer.truncate()
    if writer:
        writer.close()
    yield buffer.getvalue()
