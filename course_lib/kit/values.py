"""Values as plain data. Cases are stored, and results leave a student's process, in this form.

It is JSON and never a pickle, so reading it runs nobody's code, and an object that claims to
equal everything arrives as a mere name.
"""

from __future__ import annotations

import base64
import dataclasses
import math
import numbers
import zlib
from decimal import Decimal
from typing import Any, TypeVar

import numpy as np

MAX_ITEMS = 4_000_000
_MAX_DEPTH = 12
_LISTED_UP_TO = 200  # larger arrays are stored compressed
_RECORDS: dict[str, type] = {}
T = TypeVar("T")


def record(cls: type[T]) -> type[T]:
    """Let a dataclass be stored with the cases."""
    _RECORDS[cls.__name__] = cls
    return cls


@dataclasses.dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    kind: str


def encode(value: Any, depth: int = 0) -> Any:
    """`value` in a form that `json` can write."""
    kind = type(value)
    if value is None or kind in (bool, float, str):
        return value
    if depth > _MAX_DEPTH:
        return {"opaque": kind.__name__}
    if isinstance(value, (np.ndarray, np.generic)):
        return _encode_array(np.asarray(value), depth)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, numbers.Integral):
        whole = int(value)
        return whole if abs(whole) < 2**1000 else math.inf
    if isinstance(value, (numbers.Real, Decimal)):
        return float(value)
    if isinstance(value, (list, tuple, range)) and len(value) <= MAX_ITEMS:
        items = [encode(item, depth + 1) for item in value]
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, dict):
        return {"dict": [encode([key, item], depth) for key, item in value.items()]}
    if _RECORDS.get(kind.__name__) is kind:
        fields = {f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(value)}
        return {"record": kind.__name__, **fields}
    return {"opaque": value.kind if kind is Opaque else kind.__name__}


def _encode_array(array: np.ndarray, depth: int) -> Any:
    if array.size > MAX_ITEMS:
        return {"opaque": "ndarray"}
    if array.dtype.kind not in "biuf":
        return encode(array.tolist(), depth + 1)
    if array.dtype.itemsize > 8:
        array = array.astype(float)
    if array.ndim == 0:
        return array.item()
    head = {"dtype": array.dtype.name, "shape": list(array.shape)}
    if array.size <= _LISTED_UP_TO:
        return head | {"items": array.ravel().tolist()}
    packed = zlib.compress(array.astype(array.dtype.newbyteorder("<")).tobytes(), 1)
    return head | {"packed": base64.b64encode(packed).decode()}


def decode(data: Any, records: bool = True) -> Any:
    """The value that `encode` was given. For what a student's process sent, refuse `records`."""
    if isinstance(data, list):
        return [decode(item, records) for item in data]
    if not isinstance(data, dict):
        return data
    if "record" in data:
        if not records:
            return Opaque("object")
        fields = {name: decode(item) for name, item in data.items() if name != "record"}
        return _RECORDS[data["record"]](**fields)
    if "tuple" in data:
        return tuple(decode(item, records) for item in data["tuple"])
    if "dict" in data:
        return {decode(key, records): decode(item, records) for key, item in data["dict"]}
    if "dtype" in data:
        return _decode_array(data)
    return Opaque(str(data["opaque"])[:40])


def _decode_array(data: dict[str, Any]) -> np.ndarray:
    dtype, shape = np.dtype(str(data["dtype"])), [int(side) for side in data["shape"]]
    if dtype.kind not in "biuf" or math.prod(max(side, 1) for side in shape) > MAX_ITEMS:
        raise ValueError("not a plain array")
    if "items" in data:
        return np.array(data["items"], dtype).reshape(shape)
    size = max(1, math.prod(shape)) * dtype.itemsize
    raw = zlib.decompressobj().decompress(base64.b64decode(data["packed"]), size)
    return np.frombuffer(raw, dtype.newbyteorder("<")).astype(dtype).reshape(shape)


def plain(value: Any) -> Any:
    """A copy of `value` that is plain data and nothing else."""
    return decode(encode(value), records=False)


def as_numbers(value: Any) -> np.ndarray | None:
    """A plain value as an array of floats, or None if it is ragged or not made of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def size_of(value: Any) -> int:
    """How many numbers a reader would have to look at."""
    if isinstance(value, (list, tuple)):
        return sum(size_of(item) for item in value)
    return value.size if isinstance(value, np.ndarray) else 1
