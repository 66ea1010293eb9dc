"""A short text that stands for a value, to tell later whether another is the same."""

import hashlib
import numbers
import zlib

import numpy as np

_DEEPEST = 12
_EXACT = 2**24  # float32 has every whole number up to this
_LARGE = 1_000_000  # items of an array that is taken as it is, since a copy would cost too much


class _NotPlain(Exception):
    pass


def imprint(value: object) -> str:
    """Alike for lists and arrays of any type that agree as float32. Empty unless it is plain."""
    total = hashlib.sha1(usedforsecurity=False)
    try:
        with np.errstate(all="ignore"):
            for part in _parts(value, 0):
                total.update(part)
    except (_NotPlain, OverflowError):
        return ""
    return total.hexdigest()[:20]


def _parts(value: object, depth: int) -> list[bytes]:
    if depth > _DEEPEST:
        raise _NotPlain
    if value is None or isinstance(value, str) or (type(value) is int and abs(value) > _EXACT):
        return [ascii(hex(value) if isinstance(value, int) else value).encode()]
    if isinstance(value, range):
        return [ascii(value).encode()]
    if isinstance(value, dict):
        return [b"{", *_parts(list(value.items()), depth + 1)]
    if isinstance(value, np.ndarray) and value.dtype.kind not in "biuf":
        return _parts(value.tolist(), depth + 1)
    if isinstance(value, np.ndarray) and value.size > _LARGE:
        return [b"%a %d" % ((value.dtype.name, value.shape), zlib.crc32(value.ravel().data))]
    if isinstance(value, (np.ndarray, np.bool_, numbers.Real)) or _is_floats(value):
        rounded = np.asarray(value, "<f4") + np.float32(0)  # -0.0 becomes 0.0
        return [*(b"[%d" % side for side in rounded.shape), b"#" + rounded.tobytes()]
    if isinstance(value, (list, tuple)):
        return _sequence([_parts(item, depth + 1) for item in value])
    raise _NotPlain


def _is_floats(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, float) for item in value)


def _sequence(items: list[list[bytes]]) -> list[bytes]:
    """Numbers of one shape read as the array that they would make."""
    head = b"[%d" % len(items)
    if all(item[-1].startswith(b"#") and item[:-1] == items[0][:-1] for item in items):
        shape = items[0][:-1] if items else []
        return [head, *shape, b"#" + b"".join(item[-1][1:] for item in items)]
    return [head, *(part for item in items for part in item), b"]"]
