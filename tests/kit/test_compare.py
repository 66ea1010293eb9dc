import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from course_lib.kit.cases import Between, OneOf
from course_lib.kit.differences import compare
from course_lib.kit.values import Opaque, decode, encode, plain


class EqualToAll:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("expected", "obtained"),
    [
        (1.0, True),
        (0.0, -0.0),
        (0.5, Fraction(1, 2)),
        (0.5, np.float32(0.5)),
        (0.5, np.array(0.5)),
        (1.0, 1 + 1e-12),
        (np.arange(3), range(3)),
        (np.eye(2), [(True, False), np.array([0, 1], np.uint8)]),
        (np.zeros(0), []),
        ((np.ones(2), 3), [[1, 1], np.int8(3)]),
        ((1, 2), np.array([1.0, 2.0])),
        (" X\nX ", " X  \nX\n"),
        (OneOf(1, 2), 2.0),
        (Between(1, 2), 2),
    ],
)
def test_the_same_values_in_another_form_agree(expected, obtained):
    assert compare(expected, plain(obtained)) is None


@pytest.mark.parametrize(
    ("expected", "obtained", "kind"),
    [
        (np.ones(3), 1, "shape"),
        (np.ones(3), np.ones((3, 1)), "shape"),
        (1.0, [1.0], "shape"),
        (1.0, 1 + 1e-7, "value"),
        (1.0, np.nan, "value"),
        (1.0, 10**400, "value"),
        (1.0, "1.0", "type"),
        (0.0, None, "type"),
        (1.0, 1 + 0j, "type"),
        (1.0, EqualToAll(), "type"),
        (np.ones(2), [EqualToAll(), EqualToAll()], "type"),
        (np.ones((2, 2)), [[1, 1], [1]], "type"),
        ((np.ones(2), 3), np.ones(3), "parts"),
        (" X", "X", "other"),
        (Between(1, 2), np.nan, "other"),
    ],
)
def test_differences(expected, obtained, kind):
    assert compare(expected, plain(obtained)).kind == kind


@given(
    arrays.arrays(
        st.sampled_from(["bool", "uint8", "int64", ">i4", "float32", "float64"]),
        arrays.array_shapes(min_side=0, max_side=9),
    )
)
def test_arrays_travel_unchanged(array):
    back = decode(json.loads(json.dumps(encode(array))))
    assert back.dtype.name == array.dtype.name and back.flags.writeable
    np.testing.assert_array_equal(back, array)


def test_a_list_that_holds_itself_is_cut():
    loop = []
    loop.append(loop)
    assert compare(1.0, plain(loop))
    assert plain(iter([1])) == Opaque("list_iterator")
