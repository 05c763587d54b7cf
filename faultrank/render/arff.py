"""Tables as Weka's ARFF."""

from collections.abc import Iterable, Iterator

from faultrank.render.columns import Columns, as_array, is_numeric, slices

_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def arff_chunks(tables: Iterable[Columns]) -> Iterator[bytes]:
    """One ARFF document from tables with the same columns. Text becomes string attributes."""
    for at, table in enumerate(tables):
        if at == 0:
            kinds = ["numeric" if is_numeric(as_array(c)) else "string" for c in table.values()]
            attributes = map("@attribute {} {}".format, map(_value, table), kinds)
            yield "\n".join(["@relation faultrank", "", *attributes, "", "@data", ""]).encode()
        for arrays in slices(table):
            rows = zip(*(map(_value, array.tolist()) for array in arrays), strict=True)
            yield "".join(",".join(row) + "\n" for row in rows).encode()


def _value(value: object) -> str:
    if isinstance(value, str):
        return f"'{value.translate(_ESCAPES)}'"
    return "?" if value is None or value != value else str(value)
