"""A plain value as a student would write it, cut short if it is long."""

from collections.abc import Iterable, Set
from itertools import islice

import numpy as np

from course_lib.kit.tables import Table
from course_lib.kit.values import Opaque, as_numbers

_LONGEST, _WIDTH = 700, 72
_MOST_ITEMS, _MOST_ROWS, _MOST_COLUMNS, _CELL = 20, 10, 8, 16


def show(value: object, digits: int = 6, exact: bool = False) -> str:
    """If `exact`, a list is not taken for an array, and 2.0 is told from 2."""
    if isinstance(value, Table):
        return _table(value, digits)
    if isinstance(value, str) and "\n" in value and not (exact and len(value) < _WIDTH):
        text = "\n".join(f"│{line}│" for line in value.split("\n"))
    else:
        text = _part(value, digits, exact)
    return text if len(text) <= _LONGEST else text[:_LONGEST] + " …"


def _part(value: object, digits: int, exact: bool) -> str:
    if isinstance(value, Opaque):
        return f"<{value.kind}>"
    if isinstance(value, Table):
        return _table(value, digits)
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float) and exact:
        return repr(float(f"{value:.{digits}g}"))
    is_sequence = isinstance(value, tuple) or (exact and isinstance(value, list))
    if not is_sequence and (numbers := as_numbers(value)) is not None:
        return _array(numbers, digits)
    if isinstance(value, dict):
        pairs = (" ".join((f"{k!r}:", _part(v, digits, exact))) for k, v in value.items())
        return _listed("{}", pairs)
    if isinstance(value, Set):
        return _listed("{}", sorted(_part(v, digits, exact) for v in value)) if value else "set()"
    if isinstance(value, (list, tuple)):
        ends = "[]" if isinstance(value, list) else "(,)" if len(value) == 1 else "()"
        return _listed(ends, (_part(item, digits, exact) for item in value))
    return str(value) if hasattr(value, "isoformat") else repr(value)


def _array(numbers: np.ndarray, digits: int) -> str:
    every = [f"{number + 0.0:.{digits}g}" for number in numbers.ravel()[:200]]
    width = max(map(len, every), default=0) if numbers.ndim > 1 else 0
    return np.array2string(
        numbers,
        separator=", ",
        threshold=80,
        max_line_width=80,
        formatter={"float": lambda number: f"{number + 0.0:>{width}.{digits}g}"},
    )


def _listed(ends: str, items: Iterable[str]) -> str:
    parts = [*islice(items, _MOST_ITEMS + 1)]
    parts[_MOST_ITEMS:] = ["…"] * (len(parts) > _MOST_ITEMS)
    is_tall, lines = any("\n" in part for part in parts), list[str]()
    for part in parts:
        if lines and not is_tall and len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f", {part}"
        else:
            lines.append(part)
    return ends[0] + ",\n".join(lines).replace("\n", "\n ") + ends[1:]


def _table(table: Table, digits: int) -> str:
    def cell(item: object) -> str:
        is_bare = isinstance(item, str) and item and item == item.strip() and item.isprintable()
        text = "NaN" if item is None else str(item) if is_bare else _part(item, digits, True)
        text = text.removesuffix(" 00:00:00") if hasattr(item, "isoformat") else text
        return text if len(text) <= _CELL + 4 else f"{text[:_CELL]}…"

    count, shown = len(table.labels), [*table.index, *table.columns[:_MOST_COLUMNS]]
    columns = [
        ["" if one.name is None else cell(one.name), *map(cell, one.items[:_MOST_ROWS])]
        for one in shown
    ]
    padded = [[text.rjust(max(map(len, column))) for text in column] for column in columns]
    lines = [line for row in zip(*padded, strict=True) if (line := "  ".join(row)).strip()]
    size = f"{count}" if table.is_series else f"{count} × {len(table.columns)}"
    is_cut = count > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS
    return "\n".join([*lines, f"{'… ' * is_cut}({table.kind}, {size})"])
