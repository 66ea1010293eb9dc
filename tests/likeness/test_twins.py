"""One short answer twice over, in a simulated class whose answers are mostly unlike."""

from itertools import product

import pytest

_STARTS = ("a - b", "abs(a - b)", "(a - b).ravel()", "np.ravel(b - a)", "np.subtract(a, b)")
_SQUARES = ("{0} ** 2", "{0} * {0}", "np.square({0})", "np.power({0}, 2)")
_ENDS = ("np.mean({1})", "{1}.mean()")
WAYS = [
    f"def mse(a, b):\n    {{0}} = {start}\n    {{1}} = {square}\n    return float({end})"
    for start, square, end in product(_STARTS, _SQUARES, _ENDS)
]
COMMON = WAYS[-1].format("d", "s")


@pytest.fixture
def among(listed, simulator):
    """What is listed when these answers come first, before so many that are all different."""

    def run(answers, different=20):
        answers = [*answers, *(way.format("d", "s") for way in WAYS[:different])]
        blank = dict.fromkeys(simulator.slots)
        return listed(
            {f"s{n:02}": simulator.notebook(blank | {"mse": one}) for n, one in enumerate(answers)}
        )

    return run


def test_the_only_answer_that_is_there_twice(among):
    assert [*among([COMMON, WAYS[-1].format("gap", "square")])] == [("s00", "s01")]


def test_a_small_class_cannot_show_that_it_is_rare(among):
    assert among([COMMON, COMMON], different=6) == {}


@pytest.mark.parametrize(
    ("one", "other", "manner"),
    [
        (
            WAYS[-1].format("gap", "blob"),
            WAYS[-1].format("gap", "blob").replace(" = ", "="),
            "names",
        ),
        (
            COMMON.replace(" = ", " =").replace(", ", " ,"),
            WAYS[-1].format("u", "v").replace(" = ", " =").replace(", ", " ,") + "  # mine",
            "spacing",
        ),
    ],
)
def test_a_common_structure_in_a_manner_that_is_rare(among, one, other, manner):
    assert [*(found := among([one, other, *[COMMON] * 6]))] == [("s00", "s01")]
    assert f"with the same {manner}; in no other hand-in" in found["s00", "s01"]
