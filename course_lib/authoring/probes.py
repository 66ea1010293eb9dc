"""Inputs near those of an exercise's cases, on which a mutant may part from the solution."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from course_lib.kit.cases import Accepted, Call, Raises
from course_lib.kit.tables import Table, from_pandas
from course_lib.kit.values import Plain, Stored, as_numbers, leaves_of, plain, size_of

_SMALL = 60  # numbers in a case, which a reader can still take in
_MOST_CASES = 6
_BOUNDS: list[Callable[..., object]] = [  # what a statement often promises
    lambda a: a.size,
    lambda a: (a >= 0).all(),
    lambda a: (a <= 0).all(),
    lambda a: (a != 0).all(),
    lambda a: (a <= 1).all(),
    lambda a: (a < 1).all(),
    lambda a: (abs(a) == 1).all(),
    lambda a: (a == a.round()).all(),
    lambda a: a.ndim == 2 and len(a) == len(a.T),
    lambda a: a.ndim and (a[..., :1] == 1).all(),  # a bias
    lambda a: a.ndim and np.allclose(a.sum(axis=-1), 1),
]
_OF_TEXTS: list[Callable[[str], object]] = [
    bool,
    lambda text: text == text.lower(),
    lambda text: text == text.strip(),
    lambda text: " " not in text,
    lambda text: all(map(str.isalpha, text)),
]


def probes_near(cases: Sequence[Call], constants: Sequence[float]) -> Iterator[Call]:
    """`constants` are the solution's own: a boundary is likely to be at one of them."""
    usable = [
        case
        for case in cases
        if isinstance(case.expected, Accepted | Raises) or not isinstance(case.expected, Stored)
    ]
    small = sorted(usable, key=lambda case: size_of(case.arguments))
    small = [case for case in small if size_of(case.arguments) <= _SMALL] or small[:1]
    for case in small[:: max(1, len(small) // _MOST_CASES)]:
        given = case.arguments
        scalars = [one for one in given if isinstance(one, int | float)]
        numbers = [*dict.fromkeys([*constants, *scalars])]
        expected = case.expected if isinstance(case.expected, Accepted) else None
        changed = [[*map(resize, given)] for resize in (_first, _all_but_last, _longer)]
        for at, value in enumerate(given):
            changed += ([*given[:at], other, *given[at + 1 :]] for other in _near(value, numbers))
        for arguments in changed:
            own = replace(expected) if expected else None
            yield replace(case, arguments=arguments, expected=own, public=False)


def is_usual(probe: Call, cases: Sequence[Call]) -> bool:
    """Has each of its arguments all that those of the cases have in common?"""
    alike = [case for case in cases if (case.keywords, case.steps) == (probe.keywords, probe.steps)]
    valid = [case for case in alike if not isinstance(case.expected, Raises)]
    for at, value in enumerate(probe.arguments):
        others = [case.arguments[at] for case in valid if case.arguments[at:]]
        for holds in _OF_TEXTS:
            if all(map(holds, _texts(others))) and not all(map(holds, _texts(value))):
                return False
        known = [*map(_numbers, others)]
        if (own := _numbers(value)) is not None and all(one is not None for one in known):
            shared = (holds for holds in _BOUNDS if all(map(holds, known)))
            largest = max((abs(one).max(initial=0) for one in known if one is not None), default=0)
            shapes = {np.shape(one) for one in known}  # type: ignore[arg-type]
            is_fixed = len(shapes) == 1 and len(known) > 2 and own.size > 2
            if (is_fixed and own.shape not in shapes) or abs(own).max(initial=0) > largest + 1:
                return False
            if not all(holds(own) for holds in shared):
                return False
    return True


def _texts(value: object) -> list[str]:
    return [leaf for leaf in leaves_of(value) if isinstance(leaf, str)]


def _numbers(value: object) -> np.ndarray | None:
    return as_numbers([*value.values()] if isinstance(value, dict) else value)


def _first(value: Any) -> Plain:
    return value[:1] if isinstance(value, np.ndarray | list | tuple | str) else value


def _all_but_last(value: Any) -> Plain:
    return value[:-1] if isinstance(value, np.ndarray | list | tuple | str) else value


def _longer(value: Any) -> Plain:
    if isinstance(value, np.ndarray):
        return np.concatenate([value, value[:1]])
    return value + value[:1] if isinstance(value, list | tuple | str) else value  # type: ignore[operator]


def _near(value: Any, numbers: list[float], depth: int = 2) -> Iterator[Any]:
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        steps = (1, -1) if isinstance(value, int) else ()
        near = [*numbers, *(number + step for number in (value, *numbers) for step in steps)]
        yield from dict.fromkeys(type(value)(one) for one in (*near, 0, 1, 2 * value, -value))
    elif isinstance(value, str):
        yield from (value.upper(), value.title(), value.lower(), f" {value} ", "", value[::-1])
        yield from (f"{value} {value}", value.replace(" ", "  "), f"{value}1.")
    elif isinstance(value, np.ndarray) and value.size:
        yield from _near_array(value, numbers)
    elif isinstance(value, Table):
        frame = value.as_pandas()
        rows = (frame.iloc[::-1], frame.iloc[[*range(len(frame)), 0]]) if len(frame) else ()
        yield from (plain(from_pandas(one)) for one in rows)
    elif isinstance(value, list | tuple) and value:
        kind = type(value)
        yield from map(
            kind, ([], value[::-1], [*value, value[0]], [*value, value[-1]], value[:1] * 3)
        )
        for at in {0, len(value) - 1} if depth else ():
            others = _near(value[at], numbers, depth - 1)
            yield from (kind([*value[:at], other, *value[at + 1 :]]) for other in others)
    elif isinstance(value, dict) and value:
        first, *_ = value
        yield from ({}, dict(reversed(value.items())), dict.fromkeys(value, value[first]))
        others = _near(value[first], numbers, depth - 1) if depth else iter(())
        yield from (value | {first: other} for other in others)
    elif isinstance(value, set):
        yield set()


def _near_array(array: np.ndarray, numbers: list[float]) -> Iterator[np.ndarray]:
    yield from (array[::-1].copy(), np.zeros_like(array), np.full_like(array, array.flat[0]))
    if array.dtype.kind == "f":
        yield from (np.round(array), array * 2, -array)
    for at in (0, -1):
        for number in dict.fromkeys([0, array.max(), array.min(), *numbers]):
            if array.min() <= number <= array.max() or not number:  # so, likely in the contract
                (other := array.copy()).flat[at] = number
                yield other
