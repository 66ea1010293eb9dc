"""Values as plain data. Cases are stored, and results leave a student's process, in this form.

It is JSON and never a pickle, so reading it runs nobody's code, and an object that claims to
equal everything arrives as a mere name.
"""

import base64
import dataclasses
import math
import numbers
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np

from course_lib.kit.tables import Column, Table, from_pandas

MAX_ITEMS = 4_000_000
_MAX_DEPTH = 60
_LISTED_UP_TO = 200  # larger arrays are stored compressed


@dataclasses.dataclass
class Stored:
    """A part of a frozen exercise: it is written by its name and its fields."""


def added(default: Any) -> Any:
    """A field that is written only when it is used, so that what does not use it keeps its text."""
    return dataclasses.field(default=default, metadata={"added": True})


def is_written(record: Stored, field: dataclasses.Field[Any]) -> bool:
    return not field.metadata or getattr(record, field.name) != field.default


@dataclasses.dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    kind: str


Json: TypeAlias = "None | bool | float | str | Sequence[Json] | Mapping[str, Json]"
_Whole = None | bool | float | str | date | timedelta | np.ndarray | Table | Opaque | Stored
Plain: TypeAlias = "_Whole | Sequence[Plain] | Set[Plain] | dict[Plain, Plain]"
ADDED_TAGS = ("set", "frozenset", "table", "datetime", "date", "seconds")  # format 1 has none


def encode(value: object, within: tuple[int, ...] = ()) -> Json:
    """`value` in a form that `json` can write. `within` are the ids of the values that hold it."""
    kind = type(value)
    if value is None or type(value) is bool or type(value) is float or type(value) is str:
        return value
    if kind is int or (isinstance(value, numbers.Integral) and not isinstance(value, np.generic)):
        whole = int(value)  # type: ignore[call-overload]
        return whole if abs(whole) < 2**1000 else math.inf
    if len(within) > _MAX_DEPTH or id(value) in within:
        return {"opaque": kind.__name__}
    within = (*within, id(value))
    if isinstance(value, (np.ndarray, np.generic)):
        return _encode_array(np.asarray(value), within)
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (numbers.Real, Decimal)):
        return float(value)
    if isinstance(value, (list, tuple, range, set, frozenset)) and len(value) <= MAX_ITEMS:
        items = [encode(item, within) for item in value]
        if isinstance(value, (set, frozenset)):  # their order changes from one process to another
            return {"set" if isinstance(value, set) else "frozenset": sorted(items, key=repr)}
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, dict):
        return {"dict": [[encode(k, within), encode(item, within)] for k, item in value.items()]}
    if isinstance(value, Stored):
        fields = [f.name for f in dataclasses.fields(value) if is_written(value, f)]
        return {"record": kind.__name__, **{name: encode(getattr(value, name)) for name in fields}}
    return _encode_rarer(from_pandas(value), value, within)


def _encode_rarer(value: object, original: object, within: tuple[int, ...]) -> Json:
    if isinstance(value, Table):
        parts = ([[*vars(one).values()] for one in part] for part in (value.columns, value.index))
        return {"table": encode([*parts, value.is_series], within)}
    if value is not original:
        return encode(value, within)
    if isinstance(value, datetime):
        moment = value.astimezone(timezone.utc) if value.tzinfo else value  # noqa: UP017
        return {"datetime": moment.isoformat(timespec="microseconds")}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if isinstance(value, timedelta):
        return {"seconds": value.total_seconds()}
    return {"opaque": value.kind if type(value) is Opaque else type(value).__name__}


def _encode_array(array: np.ndarray, within: tuple[int, ...]) -> Json:
    if array.size > MAX_ITEMS:
        return {"opaque": "ndarray"}
    if array.dtype.kind in "Mm":  # finer units would be listed as mere integers
        array = array.astype(f"{array.dtype.kind}8[us]")
    if array.dtype.kind not in "biuf":
        return encode(array.tolist(), within)
    if array.dtype.itemsize > 8:
        array = array.astype(float)
    if array.ndim == 0:
        return array.item()
    head: dict[str, Json] = {"dtype": array.dtype.name, "shape": list(array.shape)}
    if array.size <= _LISTED_UP_TO:
        return head | {"items": array.ravel().tolist()}
    packed = zlib.compress(array.astype(array.dtype.newbyteorder("<")).tobytes(), 1)
    return head | {"packed": base64.b64encode(packed).decode()}


def decode(data: Json, classes: Sequence[type[Stored]] = ()) -> Plain:
    """The value that `encode` was given. For what a student's process sent, allow no `classes`."""
    match data:
        case float() | int() | str() | None:
            return data
        case [*items]:
            return [decode(item, classes) for item in items]
        case {"record": _} if not classes:
            return Opaque("object")
        case {"record": str(name)}:
            fields = {key: decode(item, classes) for key, item in data.items() if key != "record"}
            return {kind.__name__: kind for kind in classes}[name](**fields)
        case {"tuple": [*items]}:
            return tuple(decode(item, classes) for item in items)
        case {"dict": list(pairs)}:
            return {decode(key, classes): decode(item, classes) for key, item in pairs}
        case {"dtype": str(dtype), "shape": list(shape)}:
            return _decode_array(np.dtype(dtype), [int(side) for side in shape], data)
        case {"set": [*items]}:
            return {decode(item, classes) for item in items}
        case {"frozenset": [*items]}:
            return frozenset(decode(item, classes) for item in items)
        case {"table": [list(columns), list(index), bool(is_series)]}:
            return Table([*map(_decode_column, columns)], [*map(_decode_column, index)], is_series)
        case {"datetime": str(text)}:
            return datetime.fromisoformat(text)
        case {"date": str(text)}:
            return date.fromisoformat(text)
        case {"seconds": float(seconds)}:
            return timedelta(seconds=seconds)
        case {"opaque": what}:
            return Opaque(str(what)[:40])
    raise ValueError("not plain data")


def _decode_column(data: Json) -> Column:
    match decode(data):
        case [name, list() | np.ndarray() as values, str(dtype), categories]:
            return Column(name, values, dtype, categories)
    raise ValueError("not a column")


def _decode_array(dtype: np.dtype, shape: list[int], content: Mapping[str, Json]) -> np.ndarray:
    if dtype.kind not in "biuf" or math.prod(max(side, 1) for side in shape) > MAX_ITEMS:
        raise ValueError("not a plain array")
    if "items" in content:
        return np.array(content["items"], dtype).reshape(shape)
    size = max(1, math.prod(shape)) * dtype.itemsize
    raw = zlib.decompressobj().decompress(base64.b64decode(str(content["packed"])), size)
    return np.frombuffer(raw, dtype.newbyteorder("<")).astype(dtype).reshape(shape)


def plain(value: object) -> Plain:
    """A copy of `value` that is plain data and nothing else."""
    return decode(encode(value))


def as_numbers(value: object) -> np.ndarray | None:
    """A plain value as an array of floats, or None if it is ragged or not made of numbers."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float) if array.dtype.kind in "biuf" else None


def size_of(value: object) -> int:
    """How many numbers and words a reader would have to look at."""
    if isinstance(value, (list, tuple)):
        return sum(size_of(item) for item in value)
    if isinstance(value, (dict, Set, Table)):
        return sum(map(size_of, leaves_of(value)))
    if isinstance(value, str):
        return 1 + len(value) // 4
    return value.size if isinstance(value, np.ndarray) else 1


def is_numeric(value: object) -> bool:
    if isinstance(value, (list, tuple)):
        return all(map(is_numeric, value))
    return value is None or as_numbers(value) is not None


def leaves_of(value: object) -> Iterator[object]:
    """All that a plain value holds, keys and labels too. An array is one leaf."""
    if isinstance(value, Table):
        value = [[column.name, column.values] for column in (*value.columns, *value.index)]
    if isinstance(value, (list, tuple, Set, dict)):
        for item in value.items() if isinstance(value, dict) else value:
            yield from leaves_of(item)
    else:
        yield value


def rebuilt(value: Any, change: Callable[[Any], Any]) -> Any:
    """A copy of a plain value's containers, with `change` made to all else in them."""
    if isinstance(value, dict):
        return {rebuilt(key, change): rebuilt(item, change) for key, item in value.items()}
    if isinstance(value, (list, tuple, set, frozenset)):
        return type(value)([rebuilt(item, change) for item in value])
    return change(value)
