"""Draw an exercise's cases from its generator, in the form in which they are stored."""

import inspect
import json
import zlib
from pathlib import Path

import numpy as np

from course_lib.authoring.carrying import carried_code
from course_lib.authoring.definitions import Case, Definition, located
from course_lib.folder import CourseError
from course_lib.kit.cases import IN_A_CASE, Accepted, Call
from course_lib.kit.values import Opaque, Plain, as_numbers, decode, encode, leaves_of

PUBLIC_SEED = 0


def all_calls(definition: Definition, file: Path, seed: int) -> list[Call]:
    """The public ones, then the hidden ones that do not repeat them."""
    public = calls_of(definition, file, PUBLIC_SEED, public=True)
    known = {_key(call) for call in public}
    return public + [c for c in calls_of(definition, file, seed, False) if _key(c) not in known]


def calls_of(definition: Definition, file: Path, seed: int, public: bool) -> list[Call]:
    """Where a value is expected, or an example of one, it is still to be computed."""
    rng = np.random.default_rng([seed, zlib.crc32(definition.name.encode())])
    try:
        cases = [*definition.cases(rng)]
        if strays := [case for case in cases if not isinstance(case, Case)]:
            raise TypeError(f"{definition.name} must yield Case(...), not {strays[0]!r:.40}")
        lists = _kept_as_lists(cases) if definition.arrays else None
        for case in cases:
            _as_in_public(case, [one for one in cases if one.public], lists)
        return [_call(case, definition, file, lists) for case in cases if case.public == public]
    except Exception as error:
        raise CourseError(located(error, file)) from error


def _kept_as_lists(cases: list[Case]) -> set[int | str]:
    """The places of the arguments that are, in some case, lists of anything but numbers."""
    given = (pair for case in cases for pair in case.arguments.items())
    return {at for at, value in given if isinstance(value, list) and as_numbers(value) is None}


def _as_in_public(case: Case, public: list[Case], lists: set[int | str] | None) -> None:
    """Where the self-check passes only lists, grading does too: `if not items` is right then."""
    for at, value in case.arguments.items():
        shown = {type(one.arguments[at]) for one in public if at in one.arguments}
        if isinstance(value, np.ndarray) and shown == {list} and (lists is None or at in lists):
            case.arguments[at] = value.tolist()


def _call(case: Case, definition: Definition, file: Path, lists: set[int | str] | None) -> Call:
    arguments = []
    for at, value in case.arguments.items():
        is_array = lists is not None and at not in lists and isinstance(value, list)
        arguments.append(_stored(np.array(value) if is_array else value, case))
    expect = definition.expect if case.expect is None else case.expect
    if callable(expect):
        expected: Plain = Accepted(
            carried_code(expect, file), {}, None, inspect.getdoc(expect) or ""
        )
    else:
        expected = _stored(expect, case)
    keywords = tuple(at for at in case.arguments if isinstance(at, str))
    return Call(case.label, arguments, expected, case.public, keywords, case.steps)


def _stored(value: object, case: Case) -> Plain:
    """As it will be read back from the file."""
    stored = decode(encode(value), IN_A_CASE)
    if odd := next((leaf for leaf in leaves_of(stored) if isinstance(leaf, Opaque)), None):
        raise TypeError(
            f"the case '{case.label}' holds a {odd.kind}, which is not plain data: "
            "make it in Steps, or with Formula"
        )
    return stored


def _key(call: Call) -> str:
    """A hidden case may ask more of the same steps."""
    is_one_call = call.arguments and not call.steps
    return json.dumps(
        encode([call.arguments, call.keywords, call.steps, None if is_one_call else call.expected])
    )
