"""Records with numpy arrays in them, as bytes that can travel and be cached."""

import zlib
from typing import Any, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Packed = TypeVar("Packed")


def pack(record: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(record, enc_hook=_from_array), level=1)


def unpack(packed: bytes, kind: type[Packed]) -> Packed:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=kind, dec_hook=_to_array)


def _from_array(array: NDArray[Any]) -> tuple[str, object]:
    return array.dtype.str, array.tolist() if array.dtype == object else array.tobytes()


def _to_array(_: type, encoded: Any) -> NDArray[Any]:
    dtype, content = encoded
    return np.frombuffer(content, dtype) if isinstance(content, bytes) else np.array(content, dtype)
